#let footer-prefix = state("footer-prefix", "")

// The A4 page. writers/pdf.py repeats these margins and the font size.
#let paper(title, subtitle, body) = {
  set text(size: 11pt)
  set page(
    paper: "a4",
    margin: (x: 56pt, top: 56pt, bottom: 62pt),
    footer: context align(center, quiet(
      size: 9.5pt, footer-prefix.get() + counter(page).display("1 / 1", both: true),
    )),
  )
  show heading: set text(size: 11.5pt)
  show heading: set block(above: 1.3em, below: .8em)
  show heading.where(level: 2): set text(size: 13.5pt, fill: accent)
  show heading.where(level: 2): set block(
    above: 1.5em, width: 100%, inset: (bottom: .4em), stroke: (bottom: .5pt + rule),
  )
  show heading.where(level: 1): set text(size: 19pt)
  show heading.where(level: 1): set block(below: 12pt)
  show heading.where(level: 1): set par(leading: .45em)
  if title != none { heading(level: 1, bookmarked: false, title) }
  if subtitle != none { block(sticky: true, quiet(subtitle)) }
  body
}

// The page of a document whose `body` starts with a letterhead.
#let untitled-paper(title, subtitle, body) = paper(none, none, body)
