from django import template

from analysis.films.invented import notice

register = template.Library()
register.simple_tag(notice, name="example_notice")
