// Paints a part of the page onto a canvas just as it is laid out, so that a shared picture needs no layout of its own.

const MARGIN = 14;
const LARGEST_SIDE = 4096; // iOS allows no larger canvas

export async function pictureOf(element) {
  await Promise.allSettled([...element.querySelectorAll("img")].map((image) => image.decode()));
  const frame = element.getBoundingClientRect();
  const [width, height] = [frame.width + 2 * MARGIN, frame.height + 2 * MARGIN];
  const scale = Math.min(3, LARGEST_SIDE / height);
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  const pen = canvas.getContext("2d");
  pen.fillStyle = getComputedStyle(document.body).backgroundColor;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(scale, scale);
  pen.translate(MARGIN - frame.x, MARGIN - frame.y);
  paint(pen, element);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

function paint(pen, node) {
  if (node instanceof Text) return paintText(pen, node);
  if (!(node instanceof HTMLElement)) return;
  const box = node.getBoundingClientRect();
  if (node instanceof HTMLImageElement) {
    if (node.naturalWidth) pen.drawImage(node, box.x, box.y, box.width, box.height);
    return;
  }
  paintBox(pen, box, getComputedStyle(node));
  for (const child of node.childNodes) paint(pen, child);
}

function paintBox(pen, box, style) {
  pen.beginPath();
  (pen.roundRect ?? pen.rect).call(pen, box.x, box.y, box.width, box.height, parseFloat(style.borderTopLeftRadius));
  pen.fillStyle = style.backgroundColor;
  pen.fill();
  if (!parseFloat(style.borderTopWidth)) return;
  if (!parseFloat(style.borderBottomWidth)) {
    pen.beginPath();
    pen.moveTo(box.left, box.top);
    pen.lineTo(box.right, box.top);
  }
  pen.strokeStyle = style.borderTopColor;
  pen.lineWidth = parseFloat(style.borderTopWidth);
  pen.setLineDash(style.borderTopStyle === "dashed" ? [4, 3] : []);
  pen.stroke();
}

function paintText(pen, node) {
  const style = getComputedStyle(node.parentElement);
  pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  pen.fillStyle = style.color;
  pen.textBaseline = "middle";
  const range = document.createRange();
  const place = (start, text) => {
    range.setStart(node, start);
    range.setEnd(node, start + text.length);
    return range.getClientRects();
  };
  const write = (text, [box]) => box && pen.fillText(text, box.x, box.y + box.height / 2, box.width);
  for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
    const boxes = place(index, word);
    if (boxes.length === 1) write(word, boxes);
    else for (const letter of word.matchAll(/./gu)) write(letter[0], place(index + letter.index, letter[0]));
  }
}
