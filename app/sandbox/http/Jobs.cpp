#include "app/sandbox/http/Jobs.h"

#include <QScopeGuard>

namespace pipewright::sandbox {
namespace {

constexpr qsizetype longestStatement = 1 << 20;
constexpr size_t mostJobs = 2000;
constexpr qsizetype mostRowsKept = 1'000'000;
/// Snowflake answers 202 whenever it likes, so every so often a quick statement gets one too.
constexpr int deferEvery = 7;

} // namespace

SqlError cancelledError()
{
    return {"000604", "57014", "SQL execution canceled"};
}

bool Job::cancel()
{
    if (!std::exchange(heldUntil, std::nullopt))
        return false;
    error = cancelledError();
    sql.clear();
    return true;
}

Jobs::Jobs(Account &account, int partitionRows, Observer onExecuted)
    : m_account(account), m_partitionRows(std::max(partitionRows, 1)),
      m_onExecuted(std::move(onExecuted))
{}

std::unique_lock<std::recursive_mutex> Jobs::lock()
{
    std::unique_lock lock(m_mutex);
    runHeld();
    return lock;
}

Job *Jobs::find(const std::function<bool(const Job &)> &matches)
{
    const auto found =
        std::ranges::find_if(m_jobs, [&](const JobHandle &job) { return matches(*job); });
    if (found == m_jobs.end())
        return nullptr;
    std::rotate(m_jobs.begin(), found, std::next(found));
    return m_jobs.front().get();
}

const Job &Jobs::submit(Job submitted, Hold hold)
{
    const auto job = std::make_shared<Job>(std::move(submitted));
    job->created = m_account.transact([this] { return m_account.clock.now(); });
    if (job->error) {
        job->sql.clear();
    } else if (hold) {
        job->timesOut = job->timeout.count() > 0 && job->timeout < *hold;
        job->heldUntil = std::chrono::steady_clock::now() + (job->timesOut ? job->timeout : *hold);
    } else {
        run(*job);
    }
    keep(job);
    // Not a PUT: the Node.js driver cannot wait for the one that it repeats for each file.
    const bool itsTurn = !job->result.transfer && ++m_submitted % deferEvery == 0;
    job->deferred = itsTurn || job->deferred || job->session.usedWarehouse;
    return *job;
}

void Jobs::runHeld()
{
    const std::scoped_lock lock(m_mutex);
    std::vector<JobHandle> due;
    std::copy_if(m_jobs.rbegin(), m_jobs.rend(), std::back_inserter(due), [](const JobHandle &job) {
        return job->heldUntil && *job->heldUntil <= std::chrono::steady_clock::now();
    });
    for (const JobHandle &job : due) {
        job->heldUntil.reset();
        if (job->timesOut) {
            job->error = SqlError("000630", "57014",
                                  "Statement reached its statement or warehouse timeout and was "
                                  "canceled.");
        } else {
            run(*job);
        }
    }
}

ResultSet Jobs::execute(Job &job, const QString &sql)
{
    if (job.home)
        job.session = m_account.transact([&job] { return *job.home; });
    job.session.usedWarehouse = false;
    const auto report = qScopeGuard([&] { m_onExecuted(sql, job.session.usedWarehouse); });
    return m_account.transact([&] {
        ResultSet result = executeStatement(m_account, job.session, sql);
        if (job.home)
            *job.home = job.session;
        return result;
    });
}

void Jobs::run(Job &job)
{
    runScript(job);
    // On the SQL API, a session is one request.
    if (!job.home && job.session.madeTemporaryTable)
        m_account.transact([&] { dropTemporaryTables(m_account, &job.session); });
}

void Jobs::runScript(Job &job)
{
    const QString script = std::exchange(job.sql, {});
    try {
        if (script.toUtf8().size() > longestStatement)
            throw compilationError("001003", "42000", "The statement is longer than 1 MB.");
        const QStringList statements = splitStatements(script);
        if (statements.isEmpty())
            throw compilationError("000900", "42601", "Empty SQL statement.");
        if (job.expectedStatements != 0 && statements.size() != job.expectedStatements) {
            throw SqlError("000008", "0A000",
                           QString("Actual statement count %1 did not match the desired statement "
                                   "count %2.")
                               .arg(statements.size())
                               .arg(job.expectedStatements));
        }
        if (statements.size() == 1) {
            job.result = execute(job, statements.first());
            return;
        }
        for (const QString &sql : statements) {
            const auto child = std::make_shared<Job>(Job{.requestId = newUuid(),
                                                         .session = job.session,
                                                         .home = job.home,
                                                         .created = job.created});
            child->result = execute(job, sql);
            if (child->result.transfer)
                throw SqlError("000002", "0A000",
                               "PUT and GET cannot be among several statements.");
            job.children << child->handle;
            keep(child);
        }
        job.result = {{Column{"multiple statement execution"}},
                      {{"Multiple statements executed successfully."}}};
    } catch (const SqlError &error) {
        job.error = error;
    } catch (const std::runtime_error &error) {
        job.error =
            SqlError("000603", "XX000", QString("SQL execution internal error: ") + error.what());
    }
}

void Jobs::keep(const JobHandle &job)
{
    qsizetype rows = 0;
    for (const JobHandle &older : m_jobs)
        rows += older->result.rows.size();
    // The last few stay whatever their size, since their partitions may be on their way out.
    while (m_jobs.size() >= mostJobs || (rows > mostRowsKept && m_jobs.size() > 16)) {
        rows -= m_jobs.back()->result.rows.size();
        m_jobs.pop_back();
    }
    m_jobs.push_front(job);
}

} // namespace pipewright::sandbox
