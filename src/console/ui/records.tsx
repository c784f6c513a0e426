import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Page } from '../../contract/answers.js'
import { readList } from '../api/http.js'
import { type Loaded, useLoad } from '../lib/use-load.js'
import { Await, ShowMore } from './parts.js'

const ROWS_AT_A_TIME = 50

export interface List<Item> extends Loaded<Page<Item>> {
  showMore(): void
}

export function useList<Item>(path: string, query: Record<string, string> = {}): List<Item> {
  const [count, setCount] = useState(ROWS_AT_A_TIME)
  const loaded = useLoad(() => readList<Item>(path, count, query), [count], path + JSON.stringify(query))
  return { ...loaded, showMore: () => setCount(count + ROWS_AT_A_TIME) }
}

export function Records<Item>({
  list,
  empty,
  children,
}: {
  list: List<Item>
  empty: VNode
  children(item: Item): VNode
}): VNode {
  return (
    <Await loaded={list}>
      {({ items, next_cursor: more }) => (
        <>
          {items.length === 0 ? <div class="card">{empty}</div> : <ul class="records">{items.map(children)}</ul>}
          {more && <ShowMore onClick={list.showMore} />}
        </>
      )}
    </Await>
  )
}
