from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from analysis.models import Worker


def test_a_scheduler_that_has_stopped_is_a_fault_though_its_worker_lives(client, user):
    now = timezone.now()
    Worker.objects.create(name="a", queues="analyses short", seen=now, swept=now)
    assert client.get("/health").status_code == 200
    Worker.objects.update(swept=now - timedelta(minutes=1))
    answer = client.get("/health")
    faults = [name for name, is_fine in answer.json().items() if not is_fine]
    assert (answer.status_code, faults) == (503, ["scheduler"])


def test_an_empty_installation_is_not_passed_off_as_a_backup(transactional_db, tmp_path):
    with pytest.raises(CommandError, match="docker compose exec"):
        call_command("backup", tmp_path / "backup.zip")
    assert not (tmp_path / "backup.zip").exists()
