// A file that is dropped anywhere on the page.

/** While `isWelcome()`, a file in the air is invited, and one that lands is given to `onDrop`. */
export function acceptDrops(isWelcome, onDrop) {
  const carriesFile = (event) => isWelcome() && event.dataTransfer.types.includes("Files");
  const invite = (on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    invite(true);
  });
  addEventListener("dragleave", () => invite(false));
  addEventListener("drop", (event) => {
    invite(false);
    if (!carriesFile(event)) return;
    event.preventDefault();
    onDrop(event.dataTransfer.files[0]);
  });
}
