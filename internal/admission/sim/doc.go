// Package sim runs the limiter's policy against made-up traffic on a simulated clock.
//
// It models what the policy has to cope with: cores that poll the network only when they have
// nothing to run, the cost of reading and refusing a request, back ends with a pool of connections,
// and visitors who retry and solve puzzles as the busy page makes them. It leaves out preemption,
// garbage collection and the kernel, so figures for a busy core need the real benchmark.
// A run is determined by its seed.
package sim
