// One thing that waits for the person, settled in place.
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Card, Remedy } from '../view/needs.ts';
import { Continue, Denials, Dismiss, Grant, Reassign, type Target } from './actions.tsx';
import { lookAgain } from './api.ts';
import { Field, Form, useFocusOn } from './form.tsx';
import { ago } from './format.ts';
import { Outbound, Words } from './parts.tsx';
import { linkTo, route } from './route.ts';

const LABELS: Record<Remedy, string> = {
  answer: 'Answer',
  retry: 'Try again',
  grant: 'Grant money',
  extend: 'Give it time',
  reassign: 'Replace member',
  dismiss: 'End its task',
  review: 'Review',
  resume: 'Resume',
  continue: 'Continue',
};

/** These open only when asked for, so that a list of needs can be taken in at a glance. */
const LONG_FORMS: Remedy[] = ['reassign', 'continue'];

/** An ended objective waits for nothing in the journal, so only this browser knows that it has been seen. */
export function isWaiting(project: string, { key }: Card): boolean {
  return localStorage.getItem(`seen/${project}/${key}`) === null;
}

export function Cards({ project, cards, hasTitles }: { project: string; cards: Card[]; hasTitles?: boolean }) {
  return (
    <div class="cards">
      {cards
        .filter((card) => isWaiting(project, card))
        .map((card) => (
          <NeedCard key={card.key} project={project} card={card} hasTitle={hasTitles} />
        ))}
    </div>
  );
}

function NeedCard({ project, card, hasTitle }: { project: string; card: Card; hasTitle?: boolean }) {
  const { objective, need, member, remedies } = card;
  const [chosen, choose] = useState<Remedy>();
  const remedy = chosen ?? remedies.slice(0, 1).find((first) => !LONG_FORMS.includes(first));
  const form = useFocusOn<HTMLDivElement>(chosen);
  const on = { project, objective, need };
  const putAway = () => {
    localStorage.setItem(`seen/${project}/${card.key}`, '');
    lookAgain();
  };
  const others = (
    <>
      {remedies
        .filter((other) => other !== remedy)
        .map((other) => (
          <button
            type="button"
            class={!remedy && other === remedies[0] ? 'primary' : 'subtle'}
            key={other}
            onClick={() => choose(other)}
          >
            {LABELS[other]}…
          </button>
        ))}
      {card.url && (
        <Outbound look="aside" url={card.url}>
          See it on GitHub
        </Outbound>
      )}
      {remedies.includes('continue') && !need && (
        <button type="button" class="subtle" onClick={putAway}>
          Leave it
        </button>
      )}
      {member && route.get()[2] !== member && (
        <a class="aside" href={linkTo({ project, objective, member })}>
          See its work
        </a>
      )}
    </>
  );
  return (
    <article class={`card ${remedy === 'review' ? 'ready' : ''}`} aria-label={card.headline}>
      <header>
        <h3>{card.headline}</h3>
        <span class="faint">{ago(card.since)}</span>
      </header>
      {hasTitle && (
        <a class="context" href={linkTo(on)}>
          {card.title}
        </a>
      )}
      {card.text && <Words text={card.text} />}
      {card.denials.length > 0 && <Denials on={on} denials={card.denials} />}
      <div ref={form}>
        {remedy ? (
          <Settle key={remedy} remedy={remedy} card={card} on={on} beside={others} />
        ) : (
          <div class="buttons">{others}</div>
        )}
      </div>
    </article>
  );
}

function Settle(props: { remedy: Remedy; card: Card; on: Target; beside: ComponentChildren }) {
  const { remedy, card, on } = props;
  // The card is about to go, and the keyboard's place must not go with it.
  const shared = { beside: props.beside, onDone: () => document.querySelector('main')?.focus({ preventScroll: true }) };
  const onMember = { ...on, member: card.member ?? '' };
  const answer = (text: string) => ({ do: 'answer', ...on, need: card.need ?? '', text }) as const;
  switch (remedy) {
    case 'answer':
      return (
        <Form name={`${on.project}/${card.key}`} order={(field) => answer(field('text'))} submit="Answer" {...shared}>
          <Field name="text" label="Your answer" hint="Your answer" rows={1} isLabelHidden />
        </Form>
      );
    case 'retry':
      return <Form order={() => answer('Try again.')} submit="Try again" {...shared} />;
    case 'grant':
      return <Grant on={onMember} {...shared} />;
    case 'extend':
      return <Form order={() => ({ do: 'extend', ...onMember })} submit="Give it 20 minutes" {...shared} />;
    case 'reassign':
      return <Reassign on={{ ...on, member: card.replace ?? '' }} {...shared} />;
    case 'dismiss':
      return <Dismiss on={onMember} {...shared} />;
    case 'resume':
      return <Form order={() => ({ do: 'resume', ...on })} submit="Resume" {...shared} />;
    case 'continue':
      return <Continue on={on} {...shared} />;
    case 'review':
      return (
        <div class="buttons">
          {card.url && (
            <Outbound look="button primary" url={card.url}>
              Review on GitHub
            </Outbound>
          )}
          <span class="faint">It leaves this list once it is merged or closed.</span>
        </div>
      );
  }
}
