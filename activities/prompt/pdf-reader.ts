// The process that pdf.ts starts. A PDF goes to the model as it is, else as page images, else as text.
import { createIsomorphicCanvasFactory, getDocumentProxy, renderPageAsImage } from 'unpdf';
import {
  type Accepts,
  type AttachmentPart,
  imagePart,
  MAX_TEXT_CHARACTERS,
  remark,
  textPart,
  unusable,
} from '../models/attachment-parts.js';
import type { PdfJob } from './pdf.js';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

const MAX_PAGE_IMAGES = 20;
/** Providers refuse a longer PDF. */
const MAX_NATIVE_PAGES = 100;
const LONG_SIDE_PIXELS = 1400;

const canvasImport = () => import('@napi-rs/canvas');

// PDF.js needs this for fonts, and Node 20 lacks it. Without it, drawing a page that has letters never ends.
Object.defineProperty(ArrayBuffer.prototype, 'transferToFixedLength', {
  value(this: ArrayBuffer, length?: number) {
    return this.slice(0, length);
  },
});

process.on('message', async (job: PdfJob) => process.send?.(await partsOf(job)));

async function partsOf({ name, bytes, accepts, bare }: PdfJob): Promise<AttachmentPart[]> {
  const CanvasFactory = accepts.images ? await createIsomorphicCanvasFactory(canvasImport) : undefined;
  try {
    // Opened even for a model that reads PDFs: one that its provider refused would fail every later request too.
    const pdf = await getDocumentProxy(new Uint8Array(bytes), { CanvasFactory });
    if (bare) return [{ type: 'text', text: await textOf(pdf) }];
    if (!accepts.pdf || pdf.numPages > MAX_NATIVE_PAGES) return await readPages(name, pdf, accepts);
    return [{ type: 'pdf', name, base64: Buffer.from(bytes).toString('base64') }];
  } catch (error) {
    const locked = (error as Error).name === 'PasswordException';
    return [unusable(name, locked ? 'it needs a password' : 'it is a damaged PDF')];
  }
}

async function readPages(name: string, pdf: Pdf, { images }: Accepts): Promise<AttachmentPart[]> {
  const text = await textOf(pdf);
  const short = pdf.numPages <= MAX_PAGE_IMAGES;
  // The text goes beside the images, since a font that the PDF does not embed may be missing on this machine.
  if (text) return [textPart(name, text), ...(images && short ? await imagesOf(pdf) : [])];
  if (!images) return [unusable(name, 'it holds no text, and its pages cannot be shown as images')];

  const cut = short ? [] : [remark(name, `has ${pdf.numPages} pages, and only the first ${MAX_PAGE_IMAGES} are shown`)];
  return [...cut, ...(await imagesOf(pdf))];
}

/** Stops once it has more than the model will be shown. */
async function textOf(pdf: Pdf): Promise<string> {
  let text = '';
  for (let number = 1; number <= pdf.numPages && text.length <= MAX_TEXT_CHARACTERS; number++) {
    const { items } = await (await pdf.getPage(number)).getTextContent();
    const page = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
    if (page.trim()) text += `[Page ${number}]\n${page}\n`;
  }
  return text;
}

async function imagesOf(pdf: Pdf): Promise<AttachmentPart[]> {
  const images: AttachmentPart[] = [];
  for (let number = 1; number <= Math.min(pdf.numPages, MAX_PAGE_IMAGES); number++) {
    const { width, height } = (await pdf.getPage(number)).getViewport({ scale: 1 });
    const scale = LONG_SIDE_PIXELS / Math.max(width, height);
    images.push(imagePart('image/png', Buffer.from(await renderPageAsImage(pdf, number, { canvasImport, scale }))));
  }
  return images;
}
