"""A user's Word template: its styles, page setup, headers and footers around a generated body."""

from io import BytesIO
from typing import Any
from zipfile import ZipFile

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from tracer.document import page_layout
from tracer.document.office import Template, build_archive, report_damage
from tracer.errors import TracerError

_MIN_TEXT_WIDTH = 250
_STYLE_REFERENCES = "//w:pStyle | //w:rStyle | //w:tblStyle | //w:basedOn | //w:next | //w:link"
# What only the removed body could refer to.
_BODY_RELATIONS = (
    RELATIONSHIP_TYPE.IMAGE,
    RELATIONSHIP_TYPE.HYPERLINK,
    RELATIONSHIP_TYPE.COMMENTS,
    RELATIONSHIP_TYPE.CHART,
    RELATIONSHIP_TYPE.OLE_OBJECT,
    RELATIONSHIP_TYPE.PACKAGE,
    RELATIONSHIP_TYPE.THUMBNAIL,
)


class WordTemplate:
    """A template without its body. `fill_body` may be called once."""

    def __init__(self, template: Template) -> None:
        self._template = template
        with report_damage(template):
            self._document: Any = docx.Document(BytesIO(build_archive(template.parts)))
            self._remove_body()
            section = self._document.sections[-1]
            lengths: Any = (section.page_width, section.left_margin, section.right_margin)
            self.text_width: float = page_layout.WIDTH
            """The width between the margins, in points."""
            if None not in lengths:
                self.text_width = lengths[0].pt - lengths[1].pt - lengths[2].pt
        if self.text_width < _MIN_TEXT_WIDTH:
            raise TracerError("pages.template_narrow", path=template.path)

    def _remove_body(self) -> None:
        """Remove the template's content, and keep the page setup of its first section."""
        document, body = self._document, self._document.element.body
        sections = body.xpath(".//w:sectPr[not(parent::w:sectPrChange)]")
        body[:] = sections[:1]
        body.get_or_add_sectPr()
        for columns in body.xpath("w:sectPr/w:cols"):  # The layout assumes one column.
            columns.getparent().remove(columns)
        for relations in (document.part.rels, document.part.package.rels):
            for relation_id, relation in list(relations.items()):
                if relation.reltype in _BODY_RELATIONS:
                    del relations[relation_id]

    def fill_body(self, generated_file: bytes) -> bytes:
        """Return the template with the body of the Word file `generated_file`."""
        source: Any = docx.Document(BytesIO(generated_file))
        document = self._document
        with report_damage(self._template):
            self._merge_styles(source)
            self._merge_numbering(source)
            self._copy_relations(source)
            document.element.body[:0] = source.element.body[:-1]
            document.core_properties._element.clear()  # The author and dates are the template's.
            document.core_properties.title = source.core_properties.title[:255]
            content = BytesIO()
            document.save(content)
        with ZipFile(content) as archive:  # python-docx writes the current time into each entry.
            return build_archive({name: archive.read(name) for name in archive.namelist()})

    def _merge_styles(self, source: Any) -> None:
        """Add the styles of `source` that the template lacks, and refer to the template's others.

        Styles match by name, since a localized Word gives built-in styles other ids.
        """
        styles = self._document.styles.element
        ids_by_name = {(style.name_val or "").lower(): style.styleId for style in styles.style_lst}
        template_ids = {style.styleId for style in styles.style_lst}
        style_ids, added_styles = {}, []
        for style in source.styles.element.style_lst:
            style_id = ids_by_name.get(style.name_val.lower())
            if style_id is None:
                style_id = style.styleId + "Tracer" * (style.styleId in template_ids)
                added_styles.append(style)
            style_ids[style.styleId], style.styleId = style_id, style_id
        for root in (source.element, source.styles.element):
            for reference in root.xpath(_STYLE_REFERENCES):
                reference.set(qn("w:val"), style_ids[reference.get(qn("w:val"))])
        for style in added_styles:
            if style.name_val == "Table Text":  # The columns' widths are computed for this font.
                properties = style.get_or_add_rPr()
                properties.rFonts_ascii = properties.rFonts_hAnsi = "Times New Roman"
        styles.extend(added_styles)

    def _merge_numbering(self, source: Any) -> None:
        part = self._document.part
        if not any(link.reltype == RELATIONSHIP_TYPE.NUMBERING for link in part.rels.values()):
            part.relate_to(source.part.numbering_part, RELATIONSHIP_TYPE.NUMBERING)
            return
        numbering, added = part.numbering_part.element, source.part.numbering_part.element
        used_ids = numbering.xpath("w:abstractNum/@w:abstractNumId | w:num/@w:numId")
        offset = 1 + max(map(int, used_ids), default=0)
        for attribute in (
            *added.xpath("*/@w:abstractNumId | */@w:numId | */w:abstractNumId/@w:val"),
            *source.element.xpath("//w:numId/@w:val"),
        ):
            attribute.getparent().set(attribute.attrname, str(int(attribute) + offset))
        # The schema requires every definition before the first list.
        index = len(numbering.xpath("w:numPicBullet | w:abstractNum"))
        numbering[index:index] = list(added)

    def _copy_relations(self, source: Any) -> None:
        part = self._document.part
        for attribute in source.element.xpath("//a:blip/@r:embed | //w:hyperlink/@r:id"):
            relation = source.part.rels[attribute]
            if relation.is_external:
                relation_id = part.relate_to(relation.target_ref, relation.reltype, True)
            else:
                relation_id, _ = part.get_or_add_image(BytesIO(relation.target_part.blob))
            attribute.getparent().set(attribute.attrname, relation_id)
