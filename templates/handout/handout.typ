// The handout. All text arrives as JSON strings, so none of it can be read as markup.
#let data = json(bytes(sys.inputs.data))
#let (ink, pale, rule, shade) = data.colours.map(rgb)

// PDF/A wants a date, and a real one would make each build differ.
#set document(title: data.title, author: "xlgen", date: datetime(year: 2000, month: 1, day: 1))
#set text(font: ("Libertinus Serif", "New Computer Modern"), size: data.size * 1pt, number-width: "tabular", ligatures: false)
#set par(leading: 0.42em, spacing: 0.6em)
#set columns(gutter: 7mm)
#let number = context text(7pt, gray.darken(30%))[#counter(page).display() / #counter(page).final().first()]
#set page(footer: align(right, number), footer-descent: 20%)
#set page(paper: data.paper, margin: (x: 11mm, top: 11mm, bottom: 12mm), columns: 2) if not data.cards
#set page(width: 88mm, height: 125mm, margin: (x: 3.5mm, top: 4mm, bottom: 5.5mm)) if data.cards

#show heading: set text(ink)
#show heading.where(level: 1): set text(1.3em)
#show heading.where(level: 2): it => block(
  width: 100%, above: 1.1em, below: 0.5em, sticky: true, stroke: (bottom: 0.7pt + ink), inset: (bottom: 0.25em), it.body,
)

// The caption is part of the table's header, so that it is repeated wherever the table goes on.
#let figures(shown, caption) = block(above: if caption == "" { 0.5em } else { 0.7em }, breakable: shown.breaks, {
  set text(shown.size * 1pt)
  set par(leading: 0.3em)
  let heads = shown.heads.map(head => text(white, strong(head)))
  if shown.across != "" {
    heads = ([], table.cell(colspan: heads.len() - 1, align: center, text(white, strong(shown.across))), ..heads)
  }
  if caption != "" {
    let title = text(ink, data.size * 1pt, strong(caption))
    heads.insert(0, table.cell(colspan: shown.heads.len(), align: left, fill: white, inset: (x: 0em, bottom: 0.4em), title))
  }
  let above = 1 + int(shown.across != "") + int(caption != "")
  table(
    columns: shown.widths.map(width => width * 1fr),
    align: right + bottom,
    inset: (x: 0.25em, y: data.padding * 1em),
    stroke: (x, y) => if y >= above { (bottom: 0.3pt + rule) },
    fill: (x, y) => if y < above { ink } else if x == 0 { pale } else {
      let share = shown.shades.at(y - above).at(x) / data.shades * 100%
      color.mix((shade, share), (white, 100% - share), space: rgb)
    },
    table.header(..heads),
    ..shown.rows.map(row => (strong(row.first()), ..row.slice(1))).flatten(),
  )
  if shown.remark != "" { emph(shown.remark) }
})

#let opening = {
  heading(level: 1, data.title)
  for line in data.intro { par(line) }
}
#if data.cards { align(center + horizon, opening) } else { place(top, scope: "parent", float: true, clearance: 1.3em, block(width: 100%, align(left, opening))) }

#for section in data.sections {
  if data.cards { pagebreak() }
  heading(level: 2, section.title)
  block(sticky: true, {
    set text(0.94em)
    for line in section.paragraphs { par(line) }
    for (label, line) in section.settings { par[#strong(label) #line] }
  })
  for shown in section.tables {
    // A card is cut loose from its neighbours, so each table on it says what it belongs to.
    let owner = data.cards and shown.title != "" and not shown.title.starts-with(section.title)
    let caption = if owner { section.title + ": " + shown.title } else { shown.title }
    figures(shown, if caption == "" and shown.breaks { section.title } else { caption })
  }
}
#context [#metadata(counter(page).final().first()) <pages>]
