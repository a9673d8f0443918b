import pytest
from django.test import Client

from analysis.models import Token


@pytest.fixture
def script(user):
    headers = {"Authorization": f"Bearer {Token.issue(user, 'script')}"}
    return Client(enforce_csrf_checks=True, headers=headers)
