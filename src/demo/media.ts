// A client's photo and voice note. They are made here, so that the demo loads nothing from another host.
import type { IncomingMessage, ServerResponse } from 'node:http'

export const PHOTO_PATH = '/media/cracked-screen.svg'
export const VOICE_PATH = '/media/voice-note.wav'

const SAMPLES_PER_SECOND = 8000
const NOTES_HZ = [262, 330, 392, 330]

const PHOTO = `<svg xmlns="http://www.w3.org/2000/svg" width="320" height="240" viewBox="0 0 320 240">
<rect width="320" height="240" fill="#d9c7ab"/>
<g transform="rotate(-12 160 120)">
<rect x="110" y="20" width="100" height="200" rx="16" fill="#1c1f26"/>
<rect x="116" y="28" width="88" height="184" rx="10" fill="#35507a"/>
<path d="M182 72l-24 20-12 38-30 26M182 72l-8 46 12 34-16 60M182 72l-36-12-30 10M182 72l22 26M182 72l8-44M158 92l16 26"
 fill="none" stroke="#f2f5fa" stroke-width="1.5"/>
</g>
</svg>`

/** Four soft notes stand in for speech: two seconds of 8-bit mono WAV. */
function voiceNote(): Buffer {
  const noteLength = SAMPLES_PER_SECOND / 2
  const samples = NOTES_HZ.flatMap((hz) =>
    Array.from({ length: noteLength }, (_, at) => {
      const loudness = 30 * Math.sin((Math.PI * at) / noteLength)
      return 128 + Math.round(loudness * Math.sin((2 * Math.PI * hz * at) / SAMPLES_PER_SECOND))
    }),
  )
  const header = Buffer.alloc(44)
  header.write('RIFF')
  header.writeUInt32LE(36 + samples.length, 4)
  header.write('WAVEfmt ', 8)
  header.writeUInt32LE(16, 16) // The format's length
  header.writeUInt16LE(1, 20) // PCM
  header.writeUInt16LE(1, 22) // Channels
  header.writeUInt32LE(SAMPLES_PER_SECOND, 24)
  header.writeUInt32LE(SAMPLES_PER_SECOND, 28) // Bytes a second
  header.writeUInt16LE(1, 32) // Bytes a sample
  header.writeUInt16LE(8, 34) // Bits a sample
  header.write('data', 36)
  header.writeUInt32LE(samples.length, 40)
  return Buffer.concat([header, Buffer.from(samples)])
}

const FILES = new Map([
  [PHOTO_PATH, { type: 'image/svg+xml', bytes: Buffer.from(PHOTO) }],
  [VOICE_PATH, { type: 'audio/wav', bytes: voiceNote() }],
])

export function serveMedia(request: IncomingMessage, response: ServerResponse): void {
  const file = FILES.get(request.url ?? '')
  if (file) response.writeHead(200, { 'content-type': file.type, 'content-length': file.bytes.length })
  else response.writeHead(404)
  response.end(file?.bytes)
}
