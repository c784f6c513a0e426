import { foreignAnswer } from '../service-call.js'
import { isSame, mergeSettings, type SettingsDocument, withoutDefaults } from './merge-settings.js'
import type { Imported } from './read-settings.js'
import { Refusal, type Service } from './service.js'

const MAX_ATTEMPTS = 5

/** Answers whether anything differed. */
export async function saveSettings(service: Service, tenant: string, imported: Imported): Promise<boolean> {
  for (let attempt = 1; ; attempt++) {
    const { answer: present, etag } = await service.call<SettingsDocument>([tenant, 'settings'])
    if (!etag || !present?.stages) throw foreignAnswer(200)
    const merged = mergeSettings(present, imported)
    if (isSame(merged, withoutDefaults(present))) return false
    try {
      await service.call([tenant, 'settings'], { method: 'PUT', body: merged, ifMatch: etag })
      return true
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 412) || attempt === MAX_ATTEMPTS) throw error
    }
  }
}
