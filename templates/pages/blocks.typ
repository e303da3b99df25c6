// Block and formula styles for PDFs and slides. Lengths are in ems, so they scale with the font.
#let text-color = rgb("#1f2933")
#let grey = rgb("#5f6b7a")
#let accent = rgb("#1d4f91")
#let rule = rgb("#cfd6de")
#let background-color = rgb("#f3f6fa")
#let tones = (
  plain: (accent, background-color),
  good: (rgb("#1e6b3a"), rgb("#e6f4ea")),
  bad: (rgb("#a3321f"), rgb("#fcebe7")),
)
#let serif = "Libertinus Serif"
// Semibold: in the bold font ư looks like u, and the bold italic lacks Vietnamese letters.
#let bold-weight = 600

#let common(title, lang, body) = {
  set document(title: title, date: none)
  set text(font: (serif, "New Computer Modern Math"), fill: text-color, lang: lang, hyphenate: false)
  set par(leading: .62em, spacing: .95em, linebreaks: "simple")
  set block(spacing: .95em)
  set list(indent: .5em, spacing: .75em)
  set enum(indent: .3em, spacing: .75em)
  set strong(delta: 0)
  show strong: set text(weight: bold-weight)
  show heading: set text(weight: bold-weight)
  show link: it => underline(text(accent, it))
  body
}

// Inline styles
#let emphasis = emph
#let struck = strike
#let quiet = text.with(fill: grey)
#let good = text.with(fill: tones.good.first(), weight: bold-weight)
#let bad = text.with(fill: tones.bad.first(), weight: bold-weight)
#let code = text.with(font: "DejaVu Sans Mono", size: .8em)
#let accented-code = text.with(fill: accent)
// Line break opportunities: one with a space, one with zero width.
#let gap = h(.25em, weak: true)
#let break-point = box()

// Formulas
#let thin = h(.15em)
#let to-symbols(string) = string.clusters().map(cluster => [#symbol(cluster)]).sum(default: [])
#let variable = to-symbols
#let math-text(string) = math.class("normal", text(font: serif, weight: 400, string))
#let tight(string) = math.class("normal", math.upright(to-symbols(string)))
#let leading(string) = tight(string) + h(.25em)
#let infix(string) = h(.25em) + leading(string)
#let separator = leading
#let large(string) = math.class("large", to-symbols(string))
#let fenced(opening, inner, closing) = tight(opening) + inner + tight(closing)
#let delimiter(class, string) = if string == "" { [] } else { math.class(class, to-symbols(string)) }
#let stretched(opening, inner, closing) = math.class(
  "normal", math.lr(delimiter("opening", opening) + inner + delimiter("closing", closing)),
)
#let inline-math(body) = math.equation(body)
#let display-math(body) = math.equation(math.display(body))

// Scale `body` down to the available width. This is the fallback for unbreakable content.
#let shrink-to-width(body) = box(layout(area => {
  let width = measure(body).width
  if width <= area.width { body } else { text(size: area.width / width * .97em, body) }
}))

// Keep `body` on one page unless it is taller than 300pt.
#let keep-together(body) = layout(area => block(
  width: 100%,
  breakable: measure(body, width: area.width).height > 300pt,
  body,
))

#let equation(indent, ..lines) = block(spacing: .85em, {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  set par(leading: .5em)
  let last = lines.pos().len() - 1
  for (index, line) in lines.pos().enumerate() {
    let start = if index == 0 { 0em } else { indent / 2 }
    block(
      spacing: .6em,
      inset: (left: indent),
      sticky: index < last and (index == 0 or index == last - 1),
      h(start - indent) + line,
    )
  }
})

#let caption(body) = block(sticky: true, below: .6em, quiet(body))

#let marked(body) = table.cell(fill: rgb("#fff0bf"), strong(body))
#let dimmed(body) = table.cell(fill: rgb("#f6f7f8"), quiet(body))
#let data-table(size, is-short, has-short-rows, widths, ..contents) = block(breakable: not is-short, {
  set text(size: size * 1em)
  set par(leading: .45em)
  set table.cell(breakable: not has-short-rows)
  show table.cell.where(y: 0): strong
  table(
    columns: widths.map(width => if width == auto { auto } else { width / size }),
    stroke: .5pt + rule,
    inset: (x: .45em, y: .42em),
    fill: (_, y) => if y == 0 { background-color },
    ..contents,
  )
})

#let grid-row(is-short, ..cells) = cells.pos().map(table.cell.with(breakable: not is-short))
#let grid-header(..cells) = table.header(..cells.pos().map(
  cell => table.cell(align: center, fill: background-color, strong(cell)),
))
// Typst never leaves a header alone at the end of a page.
#let grid-subheading = table.header.with(level: 2, repeat: false)
#let block-grid(has-borders, ..contents) = {
  set par(spacing: .7em)
  set block(spacing: .7em)
  block(spacing: .95em, table(
    stroke: if has-borders { .5pt + grey },
    inset: (x: .45em, y: if has-borders { .55em } else { .2em }),
    ..contents,
  ))
}

#let note(tone, body) = keep-together(block(
  width: 100%,
  fill: tones.at(tone).last(),
  stroke: (left: 2pt + tones.at(tone).first()),
  inset: (x: .8em, y: .65em),
  body,
))

#let verbatim(face, ..lines) = keep-together(block(
  width: 100%, fill: background-color, inset: .7em, face(lines.pos().join(linebreak())),
))

#let answer-space(lines) = block({
  let dots = (bottom: (paint: grey, thickness: .5pt, dash: "dotted"))
  for _ in range(lines) { block(width: 100%, height: 2em, spacing: 0pt, stroke: dots) }
})
