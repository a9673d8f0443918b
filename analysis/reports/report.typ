// A report's pages. Its words come from report.json as strings, so they are never read as markup.
#let report = json("report.json")
#let (ink, muted, rule, accent) = ("#1d2321", "#5a635f", "#d8d5cc", "#b86a00").map(rgb)
#let breakable(words) = words.replace(regex("\S{24}"), found => found.text + sym.zws)

#set document(title: report.title, author: report.organisation)
#set text(font: "Libertinus Serif", size: 11pt, fill: ink, lang: report.language)
#set par(leading: 0.62em, spacing: 1em)
#set page(
  paper: "a4",
  margin: (x: 2.3cm, top: 2.2cm, bottom: 2.5cm),
  footer: context text(9pt, muted, grid(
    columns: (1fr, auto),
    column-gutter: 2em,
    breakable(report.title),
    report.page.enumerate().map(((place, words)) => {
      if calc.even(place) { words } else if words == "page" { counter(page).display() } else { str(counter(page).final().first()) }
    }).join(),
  )),
)
#show heading: set text(15pt)
#show heading: set block(above: 1.8em, below: 0.9em)
#show figure.where(kind: image): set figure(supplement: report.names.chart)
#show figure.where(kind: table): set figure(supplement: report.names.table)
#set figure.caption(position: top, separator: [. ])
#show figure.caption: set text(10pt, weight: "bold")
#show figure.caption: set align(left)
#show figure.caption: set block(sticky: true)
#show figure: set block(above: 1.5em, below: 1.5em)
#set table(stroke: (_, y) => (bottom: if y == 0 { 0.7pt + muted } else { 0.4pt + rule }))
#show table: set text(9.5pt, number-width: "tabular")
#show table.cell.where(y: 0): set text(muted)
#set table.cell(breakable: false)

#grid(
  columns: (1fr, auto),
  column-gutter: 2em,
  align: horizon,
  text(13pt, muted, breakable(report.organisation)),
  if report.has_logo { image("logo.png", width: 4.5cm, height: 1.8cm, fit: "contain", alt: "Logo") },
)
#v(0.6em)
#show title: set text(26pt)
#title(breakable(report.title))
#text(muted, breakable(report.subtitle))

#for (number, item) in report.blocks.enumerate() {
  if item.kind == "heading" {
    heading(breakable(item.text))
  } else if item.kind == "headline" {
    block(breakable: false, grid(
      columns: (auto, 1fr),
      column-gutter: 1.4em,
      align: horizon,
      text(36pt, accent, weight: "bold", item.figure),
      text(12.5pt, breakable(item.text)),
    ))
  } else if item.kind == "chart" {
    figure(caption: breakable(item.title), kind: image, {
      image(str(number) + ".svg", width: 100%, alt: item.title)
      align(left, text(9pt, muted, breakable(item.text)))
    })
  } else if item.kind == "table" {
    let places = range(item.columns.len())
    show figure: set block(breakable: item.rows.len() > 10)
    figure(caption: breakable(item.title), table(
      columns: item.widths.map(part => part * 1fr),
      align: places.map(place => if place in item.words { left } else { right }),
      inset: (x, _) => (left: if x > 0 and x in item.words { 14pt } else { 5pt }, rest: 5pt),
      table.header(..item.columns.map(breakable)),
      ..item.rows.flatten().map(breakable),
    ))
  } else if item.style == "warning" {
    block(width: 100%, inset: 0.7em, fill: rgb("#fcf0d6"), breakable(item.text))
  } else if item.style == "note" {
    par(text(9.5pt, muted, breakable(item.text)))
  } else {
    par(breakable(item.text))
  }
}
