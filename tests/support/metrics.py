"""Reads /metrics as Prometheus would."""

from prometheus_client.parser import text_string_to_metric_families


def samples(api):
    text = api.get("/metrics").raise_for_status().text
    return [sample for family in text_string_to_metric_families(text) for sample in family.samples]


def metric(api, name, **labels):
    """The sum of the series that have these labels."""
    return sum(
        each.value for each in samples(api) if each.name == name and labels.items() <= each.labels.items()
    )
