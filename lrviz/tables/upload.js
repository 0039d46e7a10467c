// A file picker and a paste box. Jupyter drops the connection on an oversized message, so,
// unlike ipywidgets' FileUpload, this looks at the size before it sends anything.

export default {
  render({ model, el }) {
    el.innerHTML = `
      <div style="display: flex; gap: 8px; margin: 2px; color: var(--jp-ui-font-color0)">
        <input type="file" aria-label="Upload a table">
        <input aria-label="Paste cells" placeholder="or paste cells from a spreadsheet here"
          style="flex: 1; color: inherit; background: none; border: 1px solid grey">
      </div>`;
    const [picker, box] = el.querySelectorAll("input");

    async function send(name, blob) {
      const fits = blob.size <= model.get("limit");
      model.send({ name, size: blob.size }, undefined, fits ? [await blob.arrayBuffer()] : []);
    }
    // Emptied first, so that choosing the same file again, once mended, still counts as a change.
    picker.onclick = () => (picker.value = "");
    picker.onchange = () => picker.files.length && send(picker.files[0].name, picker.files[0]);
    box.onpaste = (event) => {
      event.preventDefault();
      send("", new Blob([event.clipboardData.getData("text/plain")]));
    };
  },
};
