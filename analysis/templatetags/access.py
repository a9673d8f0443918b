"""`{% if user|may_open:"add" %}` shows a control by the rule that guards its view."""

from django import template

from analysis.pages.access import may

register = template.Library()


@register.filter
def may_open(user: object, route_name: str) -> bool:
    return may(user, route_name, "GET")


@register.filter
def may_post(user: object, route_name: str) -> bool:
    return may(user, route_name, "POST")
