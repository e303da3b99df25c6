// The 16:9 slide. `DEFAULT_GEOMETRY` in tracer/document/slides/frames.py repeats these lengths.
#let (slide-width, slide-height, side-margin, banner-height) = (960pt, 540pt, 30pt, 68pt)

#let put(x, y, body) = place(top + left, dx: x, dy: y, body)

#let formula(x, y, height, size, body) = put(x, y, block(
  height: height,
  align(horizon, text(size: size, top-edge: "bounds", bottom-edge: "bounds", body)),
))

#let filled(color, body) = grid.cell(fill: rgb(color), body)
#let slide-table(size, widths, heights, alignments, ..cells) = text(size: size, grid(
  columns: widths,
  rows: heights,
  align: alignments,
  stroke: .75pt + rule,
  inset: (x: .3em),
  ..cells,
))

#let cover(title, bookmarks, body) = page(fill: accent, background: none, foreground: none, {
  set text(fill: white)
  place(hide(bookmarks))
  put(70pt, 90pt, block(height: 220pt, align(bottom, stack(..title))))
  body
})

#let slide(title, bookmarks, body) = page({
  place(hide(bookmarks))
  put(side-margin, 0pt, block(height: banner-height, align(horizon, text(white, stack(..title)))))
  body
})

#let deck(title, subtitle, body) = {
  // The layout assumes lines of 1.2 em, and has already broken them.
  set text(size: 14pt, top-edge: .9em, bottom-edge: -.3em, overhang: false)
  set par(leading: 0pt)
  set sub(typographic: false, size: .7em, baseline: .2em)
  set super(typographic: false, size: .7em, baseline: -.33em)
  set page(
    width: slide-width,
    height: slide-height,
    margin: 0pt,
    background: place(top, rect(width: 100%, height: banner-height, fill: accent)),
    foreground: {
      set text(fill: grey)
      put(side-margin, 516pt, block(width: 780pt, height: 17pt, clip: true, title))
      place(top + right, dx: -side-margin, dy: 516pt, context counter(page).display("1 / 1", both: true))
    },
  )
  body
}
