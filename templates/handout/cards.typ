// Lays the pages of cards.pdf four to a sheet, with cut marks.
#let data = json(bytes(sys.inputs.data))
#let (width, height, mark) = (88mm, 125mm, 5mm)
#set document(title: data.title, author: "xlgen", date: none)
#set page(paper: data.paper, margin: 0mm)

#for four in range(1, data.pages + 1).chunks(4) {
  pagebreak(weak: true)
  align(center + horizon, box(width: 2 * width, height: 2 * height, {
    set line(stroke: 0.4pt)
    for (at, number) in four.enumerate() {
      place(top + left, dx: calc.rem(at, 2) * width, dy: calc.quo(at, 2) * height, image("cards.pdf", page: number, width: width))
    }
    for edge in range(3) {
      for y in (-mark - 1mm, 2 * height + 1mm) { place(top + left, dx: edge * width, dy: y, line(angle: 90deg, length: mark)) }
      for x in (-mark - 1mm, 2 * width + 1mm) { place(top + left, dx: x, dy: edge * height, line(length: mark)) }
    }
    place(top + left, dx: width - 1.5mm, dy: height, line(length: 3mm))
    place(top + left, dx: width, dy: height - 1.5mm, line(angle: 90deg, length: 3mm))
  }))
}
