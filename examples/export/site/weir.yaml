queues:
  exports: {workers: 2, backlog: 20}
