import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { AuthoringView, VersionView } from '../../contract/authoring.js'
import { stringifyJson } from '../../contract/json.js'
import { call } from '../api/http.js'
import { useLoad } from '../lib/use-load.js'
import { Diagram } from '../ui/diagram.js'
import { Await, Card, Notice } from '../ui/parts.js'
import { t } from '../words/language.js'
import { describeStatus, Findings, nameVersion } from './labels.js'
import { planPath } from './requests.js'
import { Team, type TeamDocument } from './team.js'

function Content({ of: { action_plan: plan, warnings, mermaid } }: { of: VersionView | AuthoringView }): VNode {
  if (Object.keys(plan).length === 0)
    return <p class="muted">{t('Nothing is written in this version.', 'В этой версии ничего не написано.')}</p>
  return (
    <>
      <Team plan={plan as TeamDocument} />
      {mermaid && (
        <Card title={t('How the agents work together', 'Как взаимодействуют агенты')}>
          <Diagram source={mermaid} />
        </Card>
      )}
      {warnings.length > 0 && (
        <Card title={t('Warnings', 'Предупреждения')}>
          <Findings tone="warn" findings={warnings} />
        </Card>
      )}
      <details class="card">
        <summary>{t('The whole document', 'Документ целиком')}</summary>
        <pre>{stringifyJson(plan, 2)}</pre>
      </details>
    </>
  )
}

function EarlierVersion({ path }: { path: string }): VNode {
  const loaded = useLoad(() => call<VersionView>(path), [], path)
  return <Await loaded={loaded}>{(version) => <Content of={version} />}</Await>
}

/** The latest, unless it has nothing to read yet and an earlier one has. */
function versionToShow({ version, versions, mermaid }: AuthoringView): number {
  if (mermaid !== null) return version
  return versions.findLast(({ status }) => status === 'sent_back' || status === 'approved')?.version ?? version
}

interface Props {
  tenant: string
  name: string
  view: AuthoringView
  isOn: boolean
  /** Shown with the latest version only, so that nobody decides on one while reading another. */
  children: ComponentChildren
}

export function Versions({ tenant, name, view, isOn, children }: Props): VNode {
  const [chosen, choose] = useState({ version: 0, whenLatest: 0 })
  const shown = chosen.whenLatest === view.version ? chosen.version : versionToShow(view)
  const feedback = view.versions.find(({ version }) => version === shown)?.feedback
  return (
    <>
      <fieldset class="chips plan-versions" aria-label={t('Versions', 'Версии')}>
        {view.versions.toReversed().map(({ version, status }) => (
          <button
            key={version}
            type="button"
            aria-pressed={version === shown}
            onClick={() => choose({ version, whenLatest: view.version })}
          >
            <b>{nameVersion(version)}</b> ·{' '}
            {isOn && version === view.approved_version ? t('Running', 'Работает') : describeStatus(status)}
          </button>
        ))}
      </fieldset>
      {feedback && (
        <Notice tone="info">
          <p class="plan-feedback">
            <strong>{t('Changes asked of this version', 'Замечания к этой версии')}:</strong> {feedback}
          </p>
        </Notice>
      )}
      {shown === view.version ? (
        <>
          <Content of={view} />
          {children}
        </>
      ) : (
        <EarlierVersion path={planPath(tenant, name, 'versions', String(shown))} />
      )}
    </>
  )
}
