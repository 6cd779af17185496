// One turn of one member, in a process of its own. It journals what hooks journal for Claude Code, by the same rules.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { accessTo } from '../../account/machine.ts';
import { modelOf, providerOf } from '../../account/providers.ts';
import type { Seat } from '../../chart/chart.ts';
import { isOpen, landingBranch } from '../../chart/tree.ts';
import { iso } from '../../events/fields.ts';
import { worktreeOf } from '../../files/places.ts';
import { briefWithin } from '../../harness/sessions.ts';
import { type OrgJournal, openMachineJournal } from '../../journal/open.ts';
import { composeDelivery } from '../../mail/compose.ts';
import { reviveSupervisor } from '../../process/supervisor.ts';
import { messageOf } from '../../refusal.ts';
import { about, type Fact } from '../../schedule/action.ts';
import { digest } from '../../text/digest.ts';
import { oneLine, paragraphs } from '../../text/prose.ts';
import { formatDuration, SECOND } from '../../text/units.ts';
import { admitPrompt, admitRequest } from '../../turn/admit.ts';
import { concludeTurn } from '../../turn/conclude.ts';
import { hasChangesSince } from '../../workspace/snapshot.ts';
import type { Dialect, Sign } from './dialect.ts';
import { type Exit, runProgram } from './program.ts';
import { surroundingsOf } from './surroundings.ts';
import { meterTurns, newTranscript } from './transcript.ts';

/** Stands for the session until the program has named one. It may fail first. */
const UNNAMED = 'unnamed-';
const MAX_BRIEF = 28_000;
const WATCH_EVERY_MS = 3 * SECOND;

export class Runner {
  readonly #dialect: Dialect;
  readonly #root: string;
  readonly #journal: OrgJournal;
  readonly #seat: Seat;
  readonly #transcript: string;
  readonly #halt = new AbortController();
  /** What to journal once the program has gone, if it was halted. */
  #haltFacts: Fact[] = [];
  #session: string;

  constructor(dialect: Dialect, root: string, journal: OrgJournal, seat: Seat) {
    this.#dialect = dialect;
    this.#root = root;
    this.#journal = journal;
    this.#seat = seat;
    const { session, transcripts } = seat.member;
    this.#session = session?.id ?? `${UNNAMED}${process.pid}`;
    this.#transcript = (session && transcripts.at(-1)) ?? newTranscript(dialect, root, seat);
  }

  halt(...facts: Fact[]): void {
    if (!this.#halt.signal.aborted) this.#haltFacts = facts;
    this.#halt.abort();
  }

  /** With no mail, this is the launch. */
  async run(mail: string): Promise<void> {
    const isLate = !mail && this.#seat.member.phase !== 'starting';
    if (isLate || this.#seat.member.turn.busy || !this.#announce(mail ? 'resume' : 'launch')) return;
    const { turnMs } = providerOf(this.#seat);
    const text = `Its turn was ended at the time limit of ${formatDuration(turnMs ?? 0)}. Its work is kept, and a reply gives it another turn.`;
    const limit = turnMs && setTimeout(() => this.halt({ type: 'turn.failed', fault: 'overtime', text }), turnMs);
    const watch = setInterval(() => this.#watch(), WATCH_EVERY_MS);
    const temporary = realpathSync(mkdtempSync(join(tmpdir(), 'org-turn-')));
    const reason = await this.#converse(mail, temporary).catch(messageOf);
    clearTimeout(limit);
    clearInterval(watch);
    this.#record({ type: 'session.ended', pid: process.pid, reason });
    rmSync(temporary, { recursive: true, force: true });
    this.#watch();
  }

  /** Returns why the session ended. */
  async #converse(mail: string, temporary: string): Promise<string> {
    const [dialect, root, seat] = [this.#dialect, this.#root, this.#seat];
    const { facts, refusal } = admitPrompt(seat, this.#access(), mail);
    const isAdmitted = this.#record(...facts);
    if (refusal || !isAdmitted) return 'it had no turn to take';
    const surroundings = await surroundingsOf(root, seat, temporary);
    for (let news: string | null = mail || this.#takeMail(); news !== null; ) {
      const session = this.#session.startsWith(UNNAMED) ? undefined : this.#session;
      const prompt: string = paragraphs(!session && briefWithin(root, seat, MAX_BRIEF), news);
      const exit = await runProgram({
        dialect,
        program: providerOf(seat).program ?? dialect.program,
        order: { ...surroundings, model: modelOf(seat), session, prompt },
        transcript: this.#transcript,
        signal: this.#halt.signal,
        onSign: (sign) => this.#note(sign),
      });
      this.#record(meterTurns(dialect, seat));
      if (this.#halt.signal.aborted) {
        this.#record(...this.#haltFacts);
        return 'it was stopped';
      }
      if (exit.ending?.is !== 'end') return this.#fail(exit);
      news = await this.#conclude(exit);
    }
    return 'its turn was over';
  }

  /** A replacement inherits mail, and no bell could bring it during the first turn. */
  #takeMail(): string {
    const waiting = [...this.#seat.member.mail];
    if (waiting.length === 0) return '';
    this.#record({ type: 'mail.delivered', mail: waiting.map(({ id }) => id) });
    return composeDelivery(String(process.pid), waiting);
  }

  #note(sign: Sign): void {
    if (sign.is === 'session' && sign.id !== this.#session) {
      this.#session = sign.id;
      this.#announce('reset');
    }
    if (sign.is === 'call') this.#record({ type: 'tool.started', doing: oneLine(sign.doing), subagent: false });
    if (sign.is !== 'result') return;
    this.#record({ type: 'tools.finished', signature: digest(JSON.stringify([sign.doing, sign.output])) });
    const { facts, refusal } = admitRequest(this.#seat, this.#access(), false);
    if (refusal) this.halt(...facts);
  }

  /** Returns the question that sends the member back, if any. */
  async #conclude({ lastMessage }: Exit): Promise<string | null> {
    const seat = this.#seat;
    const hasChangedFiles =
      seat.member.turn.questioned &&
      (await hasChangesSince(worktreeOf(this.#root, seat), landingBranch(seat.objective)));
    this.#journal.read();
    const { facts, question } = concludeTurn(seat, this.#access(), {
      lastMessage,
      backgroundTasks: 0,
      hasChangedFiles,
    });
    this.#record(...facts);
    return question;
  }

  /** An exit that names no fault leaves the turn open, so that the session's end counts as a crash. */
  #fail({ ending, code, stderr }: Exit): string {
    const { name, classify, resetIn } = this.#dialect;
    const text = oneLine(ending?.is === 'failure' ? ending.text : stderr, 1000);
    const fault = classify(text) ?? (ending && 'transient');
    if (fault === 'account-limit') {
      const resetsAt = resetIn?.(text, Date.now());
      openMachineJournal(this.#seat.objective.home).attempt({
        type: 'account.paused',
        account: providerOf(this.#seat).account,
        resetsAt: resetsAt ? iso(resetsAt) : null,
        reason: text,
      });
    }
    if (fault) this.#record({ type: 'turn.failed', fault, text: `${name}: ${text}` });
    return `${name} exited ${code} without finishing its turn${text && `: ${oneLine(text, 300)}`}`;
  }

  /** The member's own `org` commands are in the sandbox, and cannot revive the supervisor. */
  #watch(): void {
    reviveSupervisor(this.#root, this.#journal.read());
    if (!isOpen(this.#seat.member)) this.halt();
  }

  #announce(cause: 'launch' | 'resume' | 'reset'): boolean {
    const [session, transcript] = [this.#session, this.#transcript];
    return this.#record({ type: 'session.started', session, pid: process.pid, transcript, cause });
  }

  #record(...facts: Fact[]): boolean {
    return !facts.map((fact) => this.#journal.attempt(about(this.#seat, fact)).refusal).at(-1);
  }

  #access() {
    return accessTo(openMachineJournal(this.#seat.objective.home).state, providerOf(this.#seat).account, Date.now());
  }
}
