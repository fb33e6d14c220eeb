"""The presets, a table's changes to one, and a description of every rule."""

from typing import Any

from scorer.inputs.fields import InputReader
from scorer.problems import N_, Refusal, Translate
from scorer.rules.house import DEFAULT_PRESET, GROUPS, PRESET_TITLES, HouseRules, Rule

RULES = {
    key: rule
    for key, field in HouseRules.model_fields.items()
    for rule in field.metadata
    if isinstance(rule, Rule)
}
PRESETS = {
    name: HouseRules(preset=name, **{key: rule.presets[place] for key, rule in RULES.items()})
    for place, name in enumerate(PRESET_TITLES)
}


def parse_rules(data: Any) -> HouseRules:
    """The rules for a preset's name, or for `{"preset": name, rule: value, ...}`."""
    reader = InputReader()
    rules = read_rules(reader, data)
    if reader.problems:
        raise Refusal(*reader.problems)
    return rules


def read_rules(reader: InputReader, data: Any) -> HouseRules:
    if isinstance(data, HouseRules):
        data = data.model_dump(exclude_unset=True)
    if data is None:
        return PRESETS[DEFAULT_PRESET]
    if isinstance(data, str):
        if data in PRESETS:
            return PRESETS[data]
        data = {"preset": data}
    typed = reader.record(HouseRules, data, "rules")
    if typed is None:
        return PRESETS[DEFAULT_PRESET]
    return PRESETS[typed.preset].model_copy(
        update={key: getattr(typed, key) for key in typed.model_fields_set}
    )


def describe_rules(translate: Translate = N_) -> dict[str, Any]:
    return {
        "presets": {name: rules.model_dump(exclude={"preset"}) for name, rules in PRESETS.items()},
        "preset_titles": {name: translate(title) for name, title in PRESET_TITLES.items()},
        "groups": {group: translate(title) for group, title in GROUPS.items()},
        "rules": [_describe(key, rule, translate) for key, rule in RULES.items()],
    }


def _describe(key: str, rule: Rule, translate: Translate) -> dict[str, Any]:
    schema = rule.accepts.schema
    return {
        "key": key,
        "group": rule.group,
        "title": translate(rule.title),
        "explanation": translate(rule.explanation),
        "type": "choice" if rule.labels else "number" if schema["type"] == "integer" else "switch",
        "min": schema.get("minimum"),
        "max": schema.get("maximum"),
        "choices": [{"value": value, "label": translate(label)} for value, label in rule.labels.items()],
    }
