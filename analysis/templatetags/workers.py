from django import template

from analysis.jobs.worker_heartbeat import queues_without_a_worker

register = template.Library()
register.simple_tag(queues_without_a_worker)
