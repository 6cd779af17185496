// The network between the coordinator and its workers. It loses, delays and doubles messages, and is cut.
import { SECOND } from '../../src/core/time.ts';
import { HEARTBEAT_MS } from '../../src/fleet/messages.ts';
import { Machine } from './machine.ts';
import { Timers } from './timers.ts';

export class Fleet {
  /** For leases and heartbeats. It goes a second a step, however far the night leaps while all is quiet. */
  timers = new Timers();
  serverDownMs = 0;

  constructor(night) {
    this.night = night;
    const names = night.objective.policy.fleet ? ['attic', 'cellar'].slice(night.dice.between(0, 1)) : [];
    this.machines = new Map(names.map((name) => [name, new Machine(night, this, name)]));
  }

  get isServerUp() {
    return this.serverDownMs <= 0;
  }

  poke = (name: string) => {
    const machine = this.machines.get(name);
    if (machine.isConnected && !this.night.fault('lost message', 0.03)) machine.worker?.wake();
  };

  async carry(machine, report) {
    const { night, timers } = this;
    const deliver = () => {
      const { supervisor } = night;
      if (!supervisor || supervisor.hasLeft) throw new Error('Nobody answers');
      try {
        return supervisor.coordinator.hear(machine.name, report);
      } catch (error) {
        if (!['overtaken', 'journal-unwritable'].includes(error.code)) night.errors.push(error);
        throw error;
      } finally {
        if (report.requests.length > 0) supervisor.alarm.wake();
      }
    };
    const timeOut = () => timers.sleep(HEARTBEAT_MS).then(() => Promise.reject(new Error('No answer')));
    if (!machine.isConnected || night.fault('lost message', 0.01)) return timeOut();
    if (night.fault('late message', 0.01)) {
      timers
        .sleep(night.dice.between(6, 60) * SECOND)
        .then(deliver)
        .catch(() => {});
      return timeOut();
    }
    if (night.fault('doubled message', 0.03)) deliver();
    const reply = deliver();
    return night.fault('lost answer', 0.01) ? timeOut() : reply;
  }

  misfortune() {
    const { night } = this;
    if (this.machines.size === 0) return;
    if (night.fault('server down', 0.002)) this.serverDownMs = night.dice.pick([5, 60, 400]) * SECOND;
    night.dice.pick([...this.machines.values()]).misfortune();
  }

  /** Says whether something is going on that the night must not leap over. */
  tick(elapsedMs: number): boolean {
    const ms = Math.min(SECOND, elapsedMs);
    this.serverDownMs -= ms;
    this.timers.tick(ms);
    return [...this.machines.values()].map((machine) => machine.tick(ms, elapsedMs)).includes(true) || !this.isServerUp;
  }
}
