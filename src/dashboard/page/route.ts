// Where the page is, kept in the fragment: #/start, or #/<project>/<objective>[/<member>].
import { createStore } from './store.ts';

export interface Spot {
  project: string;
  objective: string;
  member?: string;
}

export const route = createStore<string[]>([]);

export function linkTo({ project, objective, member }: Spot): string {
  return `#/${project}/${objective}${member ? `/${member}` : ''}`;
}

/** The token arrives in the fragment, and is taken out of the address bar and the browser's history at once. */
export function readAddress(): void {
  const token = /^#token=([\w-]+)/.exec(location.hash)?.[1];
  if (token) {
    localStorage.setItem('token', token);
    history.replaceState(null, '', '#/');
  }
  route.set(location.hash.split('/').slice(1).filter(Boolean));
}
