// Threads for `def` externals. There are as many as there are calls in flight, and idle ones end after a while.
// They never hold up the end of the process. GLib's pools would not survive a fork.
#include <pthread.h>

#include "frontends/python/calls/private.h"

#define IDLE_TIME (30 * G_TIME_SPAN_SECOND)

typedef struct {
    WorkerJob *run;
    PythonCall *call;
    uint32_t attempt;
} QueuedJob;

static struct {
    GMutex lock;
    GCond job_added;
    GQueue jobs;
    unsigned threads, free_threads;
} pool;

static _Thread_local bool finishing;
static _Thread_local QueuedJob *own_next_job;

// Returns NULL when the thread is to end.
static QueuedJob *wait_for_job(void)
{
    int64_t until = g_get_monotonic_time() + IDLE_TIME;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
    while (g_queue_is_empty(&pool.jobs) && g_cond_wait_until(&pool.job_added, &pool.lock, until))
        continue;
    pool.free_threads--;
    pool.threads -= g_queue_is_empty(&pool.jobs);
    return g_queue_pop_head(&pool.jobs);
}

static void run_jobs(QueuedJob *job)
{
    for (; job; job = g_steal_pointer(&own_next_job)) {
        job->run(job->call, job->attempt);
        finishing = false;
        call_unref(&job->call->base);
        g_free(job);
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
    pool.free_threads++;
}

static void *work(G_GNUC_UNUSED void *unused)
{
    PyGILState_STATE state;
    if (!interpreter_enter(&state))
        return NULL;
    for (;;) {
        PyThreadState *thread = PyEval_SaveThread();
        QueuedJob *job = wait_for_job();
        if (!Py_IsInitialized())
            return NULL;
        PyEval_RestoreThread(thread);
        if (!job)
            break;
        run_jobs(job);
    }
    PyGILState_Release(state);
    return NULL;
}

static void add_thread(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, NULL) != 0)
        return;
    pthread_detach(thread);
    pool.threads++;
    pool.free_threads++;
}

bool workers_submit(WorkerJob *run, PythonCall *call, uint32_t attempt)
{
    QueuedJob job = {run, call, attempt};
    if (finishing) {
        finishing = false;
        call_ref(&call->base);
        own_next_job = g_memdup2(&job, sizeof job);
        return true;
    }

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool.lock);
    if (pool.jobs.length >= pool.free_threads)
        add_thread();
    if (pool.threads == 0)
        return false;
    call_ref(&call->base);
    g_queue_push_tail(&pool.jobs, g_memdup2(&job, sizeof job));
    g_cond_signal(&pool.job_added);
    return true;
}

void workers_finishing(void)
{
    finishing = true;
}

static void forget_threads(void)
{
    memset(&pool, 0, sizeof pool);
}

bool workers_init(G_GNUC_UNUSED PyObject *module)
{
    pthread_atfork(NULL, NULL, forget_threads);
    return true;
}
