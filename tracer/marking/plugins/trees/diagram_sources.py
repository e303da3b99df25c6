"""Parsers of a tree's source code: mermaid, Graphviz, and LaTeX's forest and TikZ."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tracer.marking.parsing.tokens import split_top_level, tokenize
from tracer.marking.plugins.trees.diagrams import DrawnNode
from tracer.readers.blocks import Block

_MERMAID_NODE = r"(\w+)\s*(?:[\[({>]+(\"[^\"]*\"|[^\])}]*)[\])}]+)?"
_MERMAID_LINK = re.compile(
    r"\s*(?:[-=]{2}(?![-=>])\s*(\"[^\"]*\"|.*?)\s*)?[-=.]{2,}>?\s*(?:\|([^|]*)\|)?\s*"
    + _MERMAID_NODE
)
_TEX_MARKUP = re.compile(r"\\(?:text\w*|math\w*|emph|small|footnotesize|scriptsize|tiny)|[${}]")
_TEX_SIGNS = {"\\leq": "≤", "\\le": "≤", "\\geq": "≥", "\\ge": "≥", "\\_": "_", "\\\\": " "}

_GRAPHVIZ_NAME = r'("[^"]*"|\w+)'
_GRAPHVIZ_STATEMENT = re.compile(
    rf"{_GRAPHVIZ_NAME}\s*(?:->\s*{_GRAPHVIZ_NAME})?\s*" + r'(?:\[((?:"[^"]*"|[^\]"])*)\])?'
)
_MAX_TIKZ_DEPTH = 30


class _Edge(NamedTuple):
    source: str
    label: str
    target: str
    line_number: int


def parse_source(blocks: Sequence[Block]) -> list[DrawnNode]:
    """Return the root of the drawing whose source is `blocks`, or no node if it is no tree."""
    opening = blocks[0].text
    if "tikzpicture" in opening:
        return parse_tikz(blocks)
    if "forest" in opening:
        return parse_forest(blocks)
    return parse_graphviz(blocks) if "digraph" in opening else parse_mermaid(blocks[1:])


def parse_mermaid(blocks: Sequence[Block]) -> list[DrawnNode]:
    """Return the root of the flowchart `blocks`, or no node if it is not a tree."""
    nodes: dict[str, DrawnNode] = {}
    targets: list[str] = []

    def get_node(name: str, label: str | None, line_number: int) -> DrawnNode:
        node = nodes.setdefault(name, DrawnNode(name, line_number))
        if label:
            first_line = re.split(r"<br\s*/?>|\\n", label.strip('"'))[0]
            # A caption is dropped: "Leaf: Yes".
            node.text = _decode_entities(first_line.rpartition(":")[2].strip())
        return node

    for block in blocks:
        text = block.text.strip()
        if not (first := re.match(_MERMAID_NODE, text)):
            continue
        source, position = get_node(first[1], first[2], block.line_number), first.end()
        while link := _MERMAID_LINK.match(text, position):
            if label := (link[1] or link[2] or "").strip('" '):
                source = source.add_child(_decode_entities(label), block.line_number)
            target = get_node(link[3], link[4], block.line_number)
            source.children.append(target)
            targets.append(link[3])
            source, position = target, link.end()
    return _find_root(nodes, targets)


def _find_root(nodes: Mapping[str, DrawnNode], targets: Sequence[str]) -> list[DrawnNode]:
    """Return the root of `nodes`, whose edges end at `targets`; no node unless it is a tree."""
    roots = [node for name, node in nodes.items() if node.children and name not in targets]
    # Several branches may share a leaf, but not a subtree.
    inner_targets = [name for name in targets if nodes[name].children]
    return roots if len(roots) == 1 and len(set(inner_targets)) == len(inner_targets) else []


def parse_graphviz(blocks: Sequence[Block]) -> list[DrawnNode]:
    """Return the root of the digraph `blocks`, or no node if it is not a tree."""
    labels: dict[str, str] = {}
    edges = []
    for block in blocks:
        for source, target, attributes in _GRAPHVIZ_STATEMENT.findall(block.text):
            match = re.search(r'\blabel\s*=\s*(?:"([^"]*)"|(\w+))', attributes)
            label = (match[1] or match[2] or "").partition("\\n")[0] if match else ""
            if target:
                edges.append(_Edge(source.strip('"'), label, target.strip('"'), block.line_number))
            elif label:
                labels[source.strip('"')] = label
    return _link_nodes(labels, edges)


def _link_nodes(labels: Mapping[str, str], edges: Sequence[_Edge]) -> list[DrawnNode]:
    """Return the root of the graph with `edges`. A node without one of `labels` shows its name."""
    nodes: dict[str, DrawnNode] = {}
    for source, label, target, line_number in edges:
        for name in (source, target):
            nodes.setdefault(name, DrawnNode(labels.get(name, name), line_number))
        parent = nodes[source].add_child(label, line_number) if label else nodes[source]
        parent.children.append(nodes[target])
    return _find_root(nodes, [edge.target for edge in edges])


def parse_tikz(blocks: Sequence[Block]) -> list[DrawnNode]:
    """Return the root of the TikZ picture `blocks`, made with `child` or with nodes and edges."""
    source = re.sub(r"\\(?:begin|end)\{\w+\}", "", " ".join(block.text for block in blocks))
    if re.search(r"\bchild\b", source):
        root = DrawnNode("", blocks[0].line_number)
        _read_tikz_path(source, root, 0)
        return root.children
    labels: dict[str, str] = {}
    edges = []
    for statement in source.split(";"):
        names: list[str] = []
        label = ""
        for token in tokenize(statement):
            if token.text.startswith("(") and re.fullmatch(r"\([^,()]+\)", token.text):
                names.append(token.text[1:-1].partition(".")[0].strip())
            elif token.text.startswith("{"):
                label = _strip_tex(token.text)
            if len(names) == 2 and not statement.lstrip().startswith("\\node"):
                edges.append(_Edge(names[0], label, names.pop(), blocks[0].line_number))
                label = ""
        if "\\node" in statement and names:
            labels[names[0]] = label
        elif label and edges and not edges[-1].label:  # The label follows the edge's end.
            edges[-1] = edges[-1]._replace(label=label)
    return _link_nodes(labels, edges)


def _read_tikz_path(source: str, parent: DrawnNode, depth: int) -> None:
    """Add the node in `source`, with its edge's label and its children, to `parent`."""
    node: DrawnNode | None = None
    keyword, edge_label = "", ""
    for token in tokenize(source) if depth < _MAX_TIKZ_DEPTH else ():
        if token.text in ("child", "edge") or (token.text == "node" and keyword != "edge"):
            keyword = token.text
        elif token.text.startswith("{"):
            if keyword == "node" and not node:
                node = DrawnNode(_strip_tex(token.text), parent.line_number)
            elif keyword == "child" and node:
                _read_tikz_path(token.text[1:-1], node, depth + 1)
            elif keyword == "edge":
                edge_label = _strip_tex(token.text)
            keyword = ""
    if node:
        branch = parent.add_child(edge_label, node.line_number) if edge_label else parent
        branch.children.append(node)


def _decode_entities(text: str) -> str:
    """Return `text` with mermaid's entities, such as `#62;` and `#gt;`, as characters."""
    return html.unescape(
        re.sub(r"(?<!&)#(\d{1,7};)|#(?=[a-z]+;)", lambda m: f"&#{m[1]}" if m[1] else "&", text)
    )


def parse_forest(blocks: Sequence[Block]) -> list[DrawnNode]:
    """Return the root of the `forest` environment `blocks`, or no node if it is malformed."""
    root = DrawnNode("", 0)
    stack = [root]
    for bracket, content, line_number in _scan_brackets(blocks):
        if bracket == "[":
            label, *options = split_top_level(content, ",")
            edge = re.search(
                r"(?s)edge label\s*=\s*\{\s*node\s*(?:\[.*?\])?\s*(\{.*\})", ",".join(options)
            )
            parent = stack[-1].add_child(_strip_tex(edge[1]), line_number) if edge else stack[-1]
            stack.append(parent.add_child(_strip_tex(label), line_number))
        elif len(stack) > 1:
            stack.pop()
    return root.children if len(stack) == 1 else []


def _scan_brackets(blocks: Sequence[Block]) -> Iterator[tuple[str, str, int]]:
    """Yield each square bracket outside braces, with the text after it and its line number."""
    bracket, content, line_number, brace_depth = "", "", 0, 0
    for block in blocks:
        for character in block.text + " ":
            brace_depth += (character == "{") - (character == "}")
            if character in "[]" and not brace_depth:
                yield bracket, content, line_number
                bracket, content, line_number = character, "", block.line_number
            else:
                content += character
    yield bracket, content, line_number


def _strip_tex(text: str) -> str:
    for command, sign in _TEX_SIGNS.items():
        text = text.replace(command, sign)
    return _TEX_MARKUP.sub("", text).strip()
