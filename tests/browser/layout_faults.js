// Lists what a reader would see as broken: sideways scrolling, a control that is cut, and words on top of words.
() => {
  const SLACK = 1; // Pixels lost to rounding.
  const width = document.documentElement.clientWidth;
  const isShown = (element) => element.checkVisibility() && !element.closest(".unseen, .skip");
  const faults = document.documentElement.scrollWidth > width ? ["scrolls sideways"] : [];

  for (const control of [...document.querySelectorAll("a, button, summary, input, select, textarea")].filter(isShown)) {
    const { left, right } = control.getBoundingClientRect();
    const spills = control.matches("a, button, summary") && control.scrollWidth > control.clientWidth + SLACK;
    if (spills || left < -SLACK || right > width + SLACK) faults.push(`cut: ${control.innerText || control.name}`);
  }

  // A sticky bar covers the page on purpose.
  const lines = [...document.querySelectorAll("main *:not(.bar *, .notice, .problem, textarea, option)")]
    .filter(isShown)
    .filter((element) => !element.matches("details:not([open])"))
    .flatMap((element) => [...element.childNodes].filter((node) => node instanceof Text && node.data.trim()))
    .flatMap((text) => {
      const range = new Range();
      range.selectNode(text);
      return [...range.getClientRects()].map((box) => ({ text, box }));
    });
  // Lines that are set close together share an edge, so one must reach the other's middle.
  const covers = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK && Math.abs(a.top + a.bottom - b.top - b.bottom) < a.height;
  lines.forEach((line, index) => {
    const under = lines.slice(0, index).find(({ text, box }) => text !== line.text && covers(box, line.box));
    if (under) faults.push(`overlap: ${under.text.data.trim()} / ${line.text.data.trim()}`);
  });
  return faults;
}
