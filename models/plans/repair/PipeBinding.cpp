#include "models/plans/repair/PipeBinding.h"

#include "models/rest/Reply.h"

namespace pipewright {
namespace {

Failure whichTable(const Pipe &pipe, const QList<TableFacts> &candidates)
{
    QStringList names;
    for (const TableFacts &table : candidates.mid(0, 5))
        names << table.name.sql();
    Failure failure = fail(
        Error::Kind::Invalid,
        QString("%1 does not name its table in full, and history does not show which it loads.")
            .arg(pipe.name.sql()),
        names.isEmpty() ? "This role sees no table of that name."
                        : "Name the table. This role sees " + names.join(", ") + u'.');
    failure.value().code = needsTableCode;
    return failure;
}

Async<ObjectName> findLoadedTable(Account account, Pipe pipe, CancelToken cancel)
{
    constexpr qsizetype mostAsked = 20;
    const std::optional<SchemaName> anywhere;
    Result<QList<TableFacts>> tables =
        co_await account.tablesNamed(pipe.copy->table.name, anywhere, cancel);
    if (!tables)
        co_return fail(tables.error());
    tables->removeIf([&](const TableFacts &table) {
        return !copiesInto(pipe.definition, table.name.schemaName(), table.name);
    });
    // The only table of that name is it, unless the pipe has loaded one that this role cannot see.
    const Result<PipeStatus> status = co_await account.pipeStatus(pipe.name, cancel);
    if (metTroubleOnTheWay(status))
        co_return fail(status.error());
    const Instant now = account.transport()->serverNow();
    const bool shouldShow = status && status->lastReceivedAt > now - historyReach + 1h
                            && status->lastReceivedAt < now - historyLag;
    if (tables->size() == 1 && !shouldShow)
        co_return tables->first().name;
    for (const TableFacts &table : tables->mid(0, mostAsked)) {
        bool isLoaded = false;
        const ChunkSink<FileLoad> look = [&](const QList<FileLoad> &loads) {
            for (const FileLoad &load : loads)
                isLoaded = isLoaded
                           || (load.origin->pipe == pipe.name && load.receivedAt >= pipe.createdAt);
        };
        const TableHistory history{
            .table = table.name, .since = historyReach, .pipe = pipe.name, .newest = 1'000};
        const Result<void> read = co_await account.copyHistory(history, look, cancel);
        if (!read && read.error().kind != Error::Kind::Denied)
            co_return fail(read.error());
        if (isLoaded)
            co_return table.name;
    }
    co_return whichTable(pipe, *tables);
}

} // namespace

Async<TableFacts> readTable(const Account &account, const ObjectName &table,
                            const CancelToken &cancel)
{
    return andThen(account.tablesNamed(table.name, table.schemaName(), cancel),
                   [table](const QList<TableFacts> &found) -> Result<TableFacts> {
                       if (found.isEmpty())
                           return fail(
                               Error::Kind::NotFound,
                               QString("Table %1 does not exist, or this role cannot see it.")
                                   .arg(table.sql()));
                       return found.first();
                   });
}

Async<BoundPipe> bindPipe(Account account, RepairTarget target, CancelToken cancel)
{
    Result<Pipe> pipe = co_await account.pipe(target.pipe, cancel);
    if (!pipe)
        co_return fail(pipe.error());
    if (target.createdAt && pipe->createdAt != target.createdAt)
        co_return fail(Error::Kind::Rejected,
                       "The pipe has been replaced since this plan was made.");
    if (!pipe->copy)
        co_return fail(pipe->copy.error());
    if (pipe->isStreaming())
        co_return invalid(
            QString("%1 is a streaming pipe, which takes rows, not files.").arg(target.pipe.sql()));

    SchemaName home = target.pipe.schemaName();
    if (pipe->copy->tableIsAssumed) {
        Result<ObjectName> table = target.table.value_or(ObjectName());
        if (!target.table)
            table = co_await findLoadedTable(account, *pipe, cancel);
        if (!table)
            co_return fail(table.error());
        // A table that is written with its schema tells only the creator's database.
        home.database = table->database;
        if (!copiesInto(pipe->definition, home, *table))
            home = table->schemaName();
        pipe->copy = parseCopy(pipe->definition, home);
    }
    if (target.table && pipe->table() != target.table)
        co_return invalid(
            QString("The pipe's definition does not name %1.").arg(target.table->sql()));
    const Result<TableFacts> table = co_await readTable(account, *pipe->table(), cancel);
    co_return table.map([&](const TableFacts &facts) { return BoundPipe{*pipe, home, facts}; });
}

} // namespace pipewright
