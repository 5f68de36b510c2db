/** Seeded scenarios on real brokers, judged without the operator's code. See docs/faults.md. */
package dev.warrener.scenario;
