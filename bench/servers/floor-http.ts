// Parses the message and sends it back.
import { serve } from './serve.js'

await serve(async () => ({}))
