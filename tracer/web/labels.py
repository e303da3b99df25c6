"""The page's names for options and their values, which replace flags in the engine's messages."""

import re

from tracer import messages

ROLES = ("numeric", "categorical", "keep", "ignore", "target")
_FLAG = re.compile(
    r"(?<![^ (>])--(no-)?([a-z][-a-z]*)"
    r'(?: (?:"|&quot;)(.+?)(?:"|&quot;)(?=[.,;<]| |$)| ([-a-z\d]+)(?!\w))?'
)
_SENTENCE_END = re.compile(r"(?<=[.?]) (?=[^a-z])|; ")
_COMMAND_LINE_TEXT = re.compile(r"(?<![^ (`])--[a-z]|\btracer [a-z]")


def find_label(name: str, lang: str) -> str | None:
    """Return the label of the field for the option `name`, or None if it has none."""
    key = messages.find_variant_key("web_options.label", name.replace("-", "_"))
    return key and messages.format_message(key, lang)


def find_value_label(name: str, value: str, lang: str) -> str | None:
    """Return the label of `value` in the list of the option `name`, or None if it has none."""
    key = messages.find_variant_key("web_options.value", f"{name}_{value}".replace("-", "_"))
    return key and messages.format_message(key, lang)


def replace_flags(text: str, lang: str, literal_text: str = "") -> str:
    """Return the plain or HTML `text` with each flag replaced by the label of its control.

    A flag is kept if the page has no such control, or if it is in the user's `literal_text`.
    """

    def replace_flag(match: re.Match[str]) -> str:
        negation, name, column, word = match.groups()
        flag = f"--{negation or ''}{name}"
        suffix = match[0].removeprefix(flag)
        if flag in literal_text:
            return match[0]
        if name in ROLES:
            role = messages.format_message(f"web.role_{name}", lang)
            key = "web.role_of_column" if column else "web.role_of_a_column"
            return messages.format_message(key, lang, role=role, column=column) + (
                "" if column else suffix
            )
        if not (label := find_label(name, lang)):
            return match[0]
        if negation:
            return messages.format_message("web.option_off", lang, label=label) + suffix
        if value := word and find_value_label(name, word, lang):
            return f"“{label}: {value}”"
        return f"“{label}”{suffix}"

    return _FLAG.sub(replace_flag, text) if "--" in text else text


def remove_command_advice(message: str) -> str:
    """Return `message` without the sentences after the first that need the command line."""
    first_end = _SENTENCE_END.search(message)
    if not first_end or not _COMMAND_LINE_TEXT.search(message, first_end.end()):
        return message
    sentences = _SENTENCE_END.split(message)
    kept = [sentences[0], *(text for text in sentences[1:] if not _COMMAND_LINE_TEXT.search(text))]
    return " ".join(text if text.endswith((".", "?")) else f"{text}." for text in kept)
