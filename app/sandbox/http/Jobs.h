#pragma once

#include "app/sandbox/http/Message.h"
#include "app/sandbox/statements/Execute.h"

#include <deque>

namespace pipewright::sandbox {

/// A statement sent over either protocol, and what became of it.
struct Job {
    QString handle = newUuid();
    QString requestId;
    Session session;
    std::shared_ptr<Session> home; ///< A driver's session, which outlives the statement.
    Instant created;
    QString sql;                ///< Cleared once it has run, since it may hold credentials.
    int expectedStatements = 1; ///< 0 is any number.
    std::chrono::seconds timeout{0};
    std::optional<std::chrono::steady_clock::time_point> heldUntil;
    bool timesOut = false;
    bool deferred = false; ///< The first answer is "still running", whether or not it is.
    ResultSet result;
    QStringList children;
    std::optional<SqlError> error;
    QString chunkKey = newUuid();

    /// False if it is past stopping.
    bool cancel();
};

/// How long a new statement stays running before it takes effect, if at all.
using Hold = std::optional<std::chrono::milliseconds>;

/// Runs statements, and keeps the latest in memory. All but runHeld() needs lock().
class Jobs
{
public:
    using Observer = std::function<void(const QString &sql, bool usedWarehouse)>;

    Jobs(Account &account, int partitionRows, Observer onExecuted);

    /// Also brings held statements up to date. Take it outside any transaction.
    std::unique_lock<std::recursive_mutex> lock();
    /// Runs the held statements whose time has come.
    void runHeld();

    int partitionRows() const { return m_partitionRows; }
    /// The last used that matches, or null. It becomes the last to be forgotten, since its
    /// partitions may be on their way out.
    Job *find(const std::function<bool(const Job &)> &matches);
    /// One that already has an error is only kept.
    const Job &submit(Job submitted, Hold hold);

private:
    using JobHandle = std::shared_ptr<Job>;

    void run(Job &job);
    void runScript(Job &job);
    ResultSet execute(Job &job, const QString &sql);
    void keep(const JobHandle &job);

    Account &m_account;
    int m_partitionRows;
    Observer m_onExecuted;
    std::recursive_mutex m_mutex;
    std::deque<JobHandle> m_jobs;
    qint64 m_submitted = 0;
};

SqlError cancelledError();
inline const char *const stillRunningMessage =
    "Asynchronous execution in progress. Use provided query id to perform query monitoring and management.";

} // namespace pipewright::sandbox
