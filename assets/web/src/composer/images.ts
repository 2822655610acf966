/** Models scale a larger image down themselves, so more pixels would only cost upload time. */
const MAX_EDGE = 1568;
/** An image within both limits goes as it is. */
const MAX_UNTOUCHED_BYTES = 1 << 20;
/** Decoding a larger file could take a phone's browser down. */
const MAX_DECODED_BYTES = 64 << 20;
const JPEG_QUALITY = 0.85;

const modelsTake = /^(\x89PNG|\xff\xd8\xff|GIF8|RIFF.{4}WEBP)/s;
const needsConverting = /^.{4}ftyp(hei|hev|mif1|msf1|avif)/s;

/** Judges a file by its content. An image comes back small and in a form that models take; any other file as it is. */
export async function prepare(file: File): Promise<File> {
  const start = String.fromCharCode(...new Uint8Array(await file.slice(0, 16).arrayBuffer()));
  if (!modelsTake.test(start) && !needsConverting.test(start)) return file;
  if (file.size > MAX_DECODED_BYTES) throw new Error(`${file.name} is too large an image. Scale it down first.`);
  const image = await createImageBitmap(file).catch(() => {
    throw new Error(`This browser cannot read the image in ${file.name}. Save it as JPEG or PNG, and attach that.`);
  });
  try {
    const scale = Math.min(1, MAX_EDGE / Math.max(image.width, image.height));
    if (scale === 1 && file.size <= MAX_UNTOUCHED_BYTES && modelsTake.test(start)) return file;
    const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
    const context = canvas.getContext("2d");
    if (!context) throw new Error(`This browser could not scale ${file.name} down.`);
    // JPEG would turn what is transparent black.
    context.fillStyle = "white";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.imageSmoothingQuality = "high";
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    const scaled = await canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY });
    return new File([scaled], `${file.name.replace(/\.\w+$/, "")}.jpg`);
  } finally {
    image.close();
  }
}
