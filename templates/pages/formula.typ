// A formula alone on a transparent page, as the picture of a PowerPoint equation.
#show: common.with("", "en")
#set text(size: 10pt, top-edge: "bounds", bottom-edge: "bounds")
#let formula-page(width, height, body) = page(
  width: width, height: height, margin: 0pt, fill: none,
  align(horizon, shrink-to-width(box(body))),
)
