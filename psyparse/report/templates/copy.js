// A button that copies a table or a paragraph with its formatting, for a word processor.
for (const block of document.querySelectorAll(".table, .copyable")) {
  const button = Object.assign(document.createElement("button"), { className: "copy", textContent: "Copy" });
  button.addEventListener("click", () => {
    const range = document.createRange();
    range.selectNodeContents(block);
    range.setStartAfter(button);
    getSelection().removeAllRanges();
    getSelection().addRange(range);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  block.prepend(button);
}
