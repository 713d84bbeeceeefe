// Package jobs does slow work outside the request, and loses none that it has accepted.
//
// [Define] gives a handler a name and a queue. Enqueueing stores a job in the database, if wanted in
// the application's own transaction, and any server that defines the name may run it. A job that
// fails is retried, and in the end kept as a dead letter. [Webhook] turns signed deliveries into jobs,
// and [Kind.Every] and [Kind.Cron] enqueue them on a schedule.
//
// A job runs at least once. If its server dies before the success is recorded it runs again, so a
// handler should be safe to repeat; [Job.ID] stays the same.
package jobs
