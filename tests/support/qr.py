"""Reads a QR code from a screenshot, with npm's jsQR."""

import base64

from app.publish.downloads import npm

JSQR = npm(
    "jsQR", "jsqr", "1.4.0", "b5299b37917a1fe7a8cab9dd5cc6b8accf82663add80abe5bf7761a921cc6602"
)
_READ = """async (png) => {
    const image = Object.assign(new Image(), {src: `data:image/png;base64,${png}`});
    await image.decode();
    const {width, height} = image;
    const canvas = new OffscreenCanvas(width, height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    return jsQR(canvas.getImageData(0, 0, width, height).data, width, height)?.data;
}"""


def scanned(context, png):
    page = context.new_page()
    page.add_script_tag(path=JSQR.folder() / "dist/jsQR.js")
    text = page.evaluate(_READ, base64.b64encode(png).decode())
    page.close()
    return text
