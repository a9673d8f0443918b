// The waveform around one row, whose edges can be dragged.

const PEAKS_PER_SECOND = 100;
const GRIP = 10; // px

export class Waveform {
  peaks = new Uint8Array();
  predictions = [];

  constructor(canvas, { onSeek, onDragged }) {
    this.canvas = canvas;
    canvas.onpointerdown = (event) => {
      this.edge = this.#edgeAt(event);
      if (this.edge) canvas.setPointerCapture(event.pointerId);
      else if (this.row) onSeek(this.#timeAt(event));
    };
    canvas.onpointermove = (event) => {
      if (this.edge) this.row = { ...this.row, [this.edge]: this.#timeAt(event) };
      canvas.style.cursor = this.edge || this.#edgeAt(event) ? "ew-resize" : "pointer";
    };
    canvas.onpointerup = () => {
      if (this.edge) onDragged(this.edge, this.row[this.edge]);
      this.edge = null;
    };
  }

  async load(url) {
    const response = await fetch(url);
    if (response.ok) this.peaks = new Uint8Array(await response.arrayBuffer());
  }

  show(row, others) {
    Object.assign(this, { row, others });
    if (row) [this.from, this.to] = [Math.max(0, row.start - 2.5), row.end + 2.5];
  }

  draw(playhead) {
    const { canvas, row, from, to } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    if (!row) return;
    const pen = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    pen.scale(devicePixelRatio, devicePixelRatio);
    const use = (colour, alpha) => {
      pen.fillStyle = style.getPropertyValue(`--${colour}`) || style.getPropertyValue("--edge");
      pen.globalAlpha = alpha;
    };
    const x = (time) => ((time - from) / (to - from)) * width;
    const band = ({ start, end, label }, alpha, top = 0) => {
      if (end < from || start > to) return;
      use(label, alpha);
      pen.fillRect(x(start), top, x(end) - x(start), height - top);
    };
    for (const other of this.others) band(other, 0.12);
    band(row, 0.3);

    const shown = this.peaks.subarray(Math.round(from * PEAKS_PER_SECOND), Math.round(to * PEAKS_PER_SECOND));
    const scale = (0.9 * height) / shown.reduce((a, b) => Math.max(a, b), 20);
    const step = width / (to - from) / PEAKS_PER_SECOND;
    use("muted", 1);
    shown.forEach((peak, i) => pen.fillRect(i * step, (height - peak * scale) / 2, step + 0.5, peak * scale));

    for (const prediction of this.predictions) band(prediction, 1, height - 7);
    use("ink", 1);
    for (const edge of [row.start, row.end]) pen.fillRect(x(edge) - 1, 0, 2, height);
    use("danger", 1);
    pen.fillRect(x(playhead), 0, 1.5, height);
  }

  #timeAt(event) {
    return this.from + (event.offsetX / this.canvas.clientWidth) * (this.to - this.from);
  }

  #edgeAt(event) {
    const grip = (GRIP / this.canvas.clientWidth) * (this.to - this.from);
    return ["start", "end"].find((edge) => Math.abs(this.row?.[edge] - this.#timeAt(event)) < grip);
  }
}
