/** Whether content of this media type is never text. */
export const isBinaryType = (mediaType: string) =>
  /^(image|audio|video|font)\/|^application\/(octet-stream|pdf|msword|vnd\.(ms-|openxmlformats|oasis)|[\w.+-]*(zip|-tar)\b)/i.test(
    mediaType,
  );
