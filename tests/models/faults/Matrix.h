#pragma once

#include "tests/models/faults/Rig.h"
#include "tests/support/Suite.h"

namespace pipewright::test {

/// Under any fault, it gives what it gives with none, or it throws Reported.
struct Read {
    const char *name;
    std::function<QString(Rig &)> read;
    QString expected; ///< Part of the right answer.
    Rig::Who who = Rig::Who::Admin;
    bool asksOnce = false; ///< Any other read gets over a fault that passes at once.
};

/// Under any fault, its plan is as safe as with none, tells the truth about how it ended, applies
/// nothing twice, and can be finished.
struct Change {
    const char *name;
    std::function<Async<Plan>(Rig &)> plan;
    QStringList probes; ///< Show its effect, if the tables' rows and the staged files do not.
    std::function<void(Rig &)> arrange;
    Rig::Who who = Rig::Who::Admin;
    /// For one that the journal cannot resume, as it holds a secret: what must hold if it stops.
    std::function<bool(Rig &)> isLeftSafe;
};

/// Learns an operation's requests from a run with no fault, and then strikes them. By default each
/// mishap strikes once, at a seeded place. PIPEWRIGHT_FAULTS is how often instead, or `all`.
class Matrix
{
public:
    explicit Matrix(int partitionRows) : m_rig(partitionRows), m_start(m_rig.save()) {}
    ~Matrix();
    Q_DISABLE_COPY_MOVE(Matrix)

    /// Each returns what went wrong, if anything, and warns of each such case.
    QString check(const Read &read);
    QString check(const Change &change);

private:
    Rig::Saved arranged(const std::function<void(Rig &)> &arrange);
    using Case = std::function<QString(const Strike &)>;
    QString strikeAll(const char *name, const QList<sandbox::Arrival> &requests, const Case &run);

    Rig m_rig;
    Rig::Saved m_start;
    int m_cases = 0;
};

/// A data row for each of a table's operations, with its index in the column `index`.
template <typename Operation> void addRowsFor(const QList<Operation> &operations)
{
    QTest::addColumn<int>("index");
    for (int index = 0; index < operations.size(); ++index)
        QTest::newRow(operations[index].name) << index;
}

#define VERIFY_SURVIVES(matrix, operations)                                                        \
    do {                                                                                           \
        QFETCH(const int, index);                                                                  \
        const QString wrong = (matrix)->check((operations)[index]);                                \
        QVERIFY2(wrong.isEmpty(), qUtf8Printable(wrong));                                          \
    } while (false)

} // namespace pipewright::test
