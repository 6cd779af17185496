// The work that is on its way to the result branch, in the order in which it will land.
import type { ObjectiveView } from '../view/objective.ts';
import { Section, State } from './parts.tsx';
import { linkTo, type Spot } from './route.ts';

export function Queue({ view: { queue }, spot }: { view: ObjectiveView; spot: Spot }) {
  if (queue.length === 0) return null;
  return (
    <Section title="Landing queue">
      <ol class="panel list places">
        {queue.map(({ place, member, task, badge }) => (
          <li key={member}>
            <span class="faint">{place}</span>
            <span class="who">
              <strong>
                <a href={linkTo({ ...spot, member })}>{member}</a>
              </strong>
              <span class="faint">{task}</span>
            </span>
            <State badge={badge} />
          </li>
        ))}
      </ol>
    </Section>
  );
}
