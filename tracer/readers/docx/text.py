"""Extracting the visible text of Word elements, with tracked changes accepted."""

import re
import unicodedata
from abc import ABC, abstractmethod
from xml.etree.ElementTree import Element

from tracer.readers.docx.symbols import decode_symbol, decode_text
from tracer.readers.linear_math import (
    FRACTION_END,
    FRACTION_START,
    PLAIN_CHARACTERS,
    UNREADABLE,
    WORD_END,
    format_accent,
    format_fraction,
    format_root,
)

# The parentheses of a fraction that stands alone are dropped.
_ISOLATED_FRACTION = re.compile("(^|[=≈(]) *\x01([^\x01\x02]*)\x02(?= *(?:$|[=≈)]))")

_INVISIBLE_TAGS = {"del", "moveFrom", "Fallback", "rt"}
_DELETABLE_MATH_TAGS = {"f", "d", "rad", "nary", "func", "acc", "bar", "m"}
_TEXT_BY_TAG = {"br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-", "object": UNREADABLE}
_FIELD_WITHOUT_RESULT = re.compile(r"\s*(?:EQ|SYMBOL)\b", re.IGNORECASE)


class TextExtractor(ABC):
    """Converts elements to text. A subclass chooses the notation for scripts and table rows."""

    @abstractmethod
    def format_subscript(self, text: str) -> str: ...

    @abstractmethod
    def format_superscript(self, text: str) -> str: ...

    @abstractmethod
    def format_power_base(self, text: str) -> str: ...

    @abstractmethod
    def format_struck_text(self, text: str) -> str: ...

    @abstractmethod
    def format_row(self, cells: list[str]) -> str: ...

    def extract_text(self, element: Element) -> str:
        """Return the text of `element`, with unresolved markers."""
        tag = element.tag
        if tag in _INVISIBLE_TAGS or tag.endswith("Pr") or is_removed(element):
            return ""
        match tag:
            case "r":
                return self._extract_run(element)[0]
            case "sym":
                return decode_symbol(int(element.get("char") or "0", 16), element.get("font", ""))
            case "fldChar":
                return _extract_form_field(element)
            case "instrText":
                return UNREADABLE if _FIELD_WITHOUT_RESULT.match(element.text or "") else ""
            case "fldSimple" if _FIELD_WITHOUT_RESULT.match(element.get("instr", "")):
                return self._extract_children(element) or UNREADABLE
            case "sdt" if _is_enabled(element.find("sdtPr/showingPlcHdr")):
                return "\n" if element.find(".//p") is not None else ""
            case "p":
                is_joined = element.find("pPr/rPr/del") is not None
                return self._extract_children(element) + ("" if is_joined else "\n")
            case "tr":
                cells = (child for child in element if child.tag not in ("trPr", "tblPrEx"))
                return self.format_row([self.extract_text(cell).strip() for cell in cells])
            case "txbxContent":
                return "\n" + self._extract_children(element)
            case "oMathPara":
                return "\n".join(filter(None, map(self.extract_text, element)))
        return _TEXT_BY_TAG.get(tag) or self._extract_math(element)

    def _extract_children(self, element: Element | None) -> str:
        """Join the children's text. Word may split a run anywhere, even inside a subscript."""
        if element is None:
            return ""
        groups: list[tuple[str, list[str]]] = []
        for child in element:
            if child.tag == "r":
                text, alignment = self._extract_run(child)
            else:
                text, alignment = "" if child.tag[-2:] == "Pr" else self.extract_text(child), ""
            if text:
                if not groups or groups[-1][0] != alignment:
                    groups.append((alignment, []))
                groups[-1][1].append(text)
        result = ""
        for alignment, texts in groups:
            if alignment == "subscript":
                result += self.format_subscript("".join(texts))
            elif alignment == "superscript":
                result += self.format_superscript("".join(texts))
            else:
                result += "".join(texts)
        return result

    def _extract_run(self, run: Element) -> tuple[str, str]:
        """Return the text of `run` and its vertical alignment."""
        properties: dict[str, Element] = {}
        texts = []
        for child in run:
            if child.tag == "rPr":
                for element in child:
                    properties.setdefault(element.tag, element)
                if _is_enabled(properties.get("vanish")):
                    return "", ""
            elif child.tag == "t":
                font = properties["rFonts"].get("ascii", "") if "rFonts" in properties else ""
                texts.append(decode_text((child.text or "").replace("\n", " "), font))
            else:
                texts.append(self.extract_text(child))
        text = "".join(texts)
        if _is_enabled(properties.get("strike")) or _is_enabled(properties.get("dstrike")):
            text = self.format_struck_text(text)
        return text, properties["vertAlign"].get("val", "") if "vertAlign" in properties else ""

    def _extract_math(self, element: Element) -> str:
        """Return an equation element in linear notation, or any other element's children."""

        def extract_argument(tag: str) -> str:
            return self._extract_children(element.find(tag)).strip()

        def extract_entries(parent: Element) -> list[str]:
            return list(map(self._extract_children, parent.findall("e")))

        def extract_scripts() -> str:
            subscript = self.format_subscript(extract_argument("sub"))
            return subscript + self.format_superscript(extract_argument("sup"))

        match element.tag:
            case tag if (
                tag in _DELETABLE_MATH_TAGS and element.find(f"{tag}Pr/ctrlPr/del") is not None
            ):
                return self._extract_children(element)  # Only the undeleted content remains.
            case "f":
                return format_fraction(extract_argument("num"), extract_argument("den"))
            case "d":
                inner = get_property(element, "sepChr", "|").join(extract_entries(element))
                open_bracket = get_property(element, "begChr", "(")
                return open_bracket + inner + get_property(element, "endChr", ")")
            case "sSub" | "sSup" | "sSubSup":
                base = extract_argument("e")
                return (
                    self.format_power_base(base) if extract_argument("sup") else base
                ) + extract_scripts()
            case "limLow":
                return extract_argument("e") + self.format_subscript(extract_argument("lim"))
            case "limUpp":
                return extract_argument("e") + self.format_superscript(extract_argument("lim"))
            case "func":
                argument = extract_argument("e")
                is_delimited = argument[:1] in f"({FRACTION_START}"
                return extract_argument("fName") + (argument if is_delimited else f"({argument})")
            case "rad":
                root = format_root(extract_argument("e"), extract_argument("deg"))
                return root.removeprefix(WORD_END)
            case "nary":
                operator = get_property(element, "chr", "∫")
                return f"{operator}{extract_scripts()} {extract_argument('e')}"
            case "acc":
                return format_accent(extract_argument("e"), get_property(element, "chr", "^"))
            case "bar":
                is_below = get_property(element, "pos", "top") == "bot"
                return format_accent(extract_argument("e"), "\u0332" if is_below else "¯")
            case "eqArr":
                return "\n".join(extract_entries(element)).replace("&", "")  # & marks alignment.
            case "m":
                return "; ".join(", ".join(extract_entries(row)) for row in element.findall("mr"))
        return self._extract_children(element)


def resolve_markers(line: str) -> str:
    """Return `line` in plain, composed characters, with its markers replaced."""
    line = line.translate(PLAIN_CHARACTERS)
    for _ in range(2):  # The second pass is for a fraction of fractions.
        line = _ISOLATED_FRACTION.sub(lambda match: re.sub("[\x01\x02]", "", match[0]), line)
    line = re.sub(rf"{WORD_END}+(?=\w)", " ", line).replace(WORD_END, "")
    line = line.replace(FRACTION_START, "(").replace(FRACTION_END, ")")
    return unicodedata.normalize("NFC", line).strip()


def is_removed(element: Element) -> bool:
    """Return whether `element` is hidden text, or a row or cell under a tracked deletion."""
    match element.tag:
        case "tr":
            return element.find("trPr/del") is not None
        case "tc":
            return element.find("tcPr/cellDel") is not None
        case "r":
            return any(map(_is_enabled, element.iterfind("rPr/vanish")))
    return False


def get_property(element: Element, name: str, default: str) -> str:
    """Return the value of the property `name`. A run in an equation has two property elements."""
    for properties in element.findall(element.tag + "Pr"):
        if (property_element := properties.find(name)) is not None:
            return property_element.get("val", "")
    return default


def _is_enabled(flag: Element | None) -> bool:
    return flag is not None and flag.get("val") not in ("off", "0", "false")


def _extract_form_field(field: Element) -> str:
    """Return the state of a legacy check box or drop-down list, which no run holds."""
    if (check_box := field.find("ffData/checkBox")) is not None:
        states = check_box.findall("checked") or check_box.findall("default")
        return "☒" if any(map(_is_enabled, states)) else "☐"
    if entries := field.findall("ffData/ddList/listEntry"):
        indices = field.findall("ffData/ddList/result") or field.findall("ffData/ddList/default")
        return entries[int(indices[0].get("val", "0")) if indices else 0].get("val", "")
    return ""
