#include "models/base/Format.h"
#include "models/base/Limits.h"
#include "models/plans/IngestRules.h"
#include "models/plans/PlanBuilding.h"
#include "models/plans/Planners.h"

namespace pipewright::planners {
namespace {

Failure streamingPipe(const Pipe &pipe)
{
    return invalid(
        QString("%1 is a streaming pipe, which takes rows, not files.").arg(pipe.name.sql()));
}

void warnOfState(Plan &plan, const std::optional<PipeStatus> &status)
{
    if (!status || status->state() == PipeStatus::State::Running)
        return;
    plan.warnings << (status->state() == PipeStatus::State::Paused
                          ? "The pipe is paused. Files stay queued until it is resumed."
                          : QString("The pipe is not running (%1), so files may not load.")
                                .arg(status->stateText()));
}

QStringList seenAmong(QStringList paths, const PipeFacts &facts)
{
    paths.removeIf(
        [&](const QString &path) { return !facts.seen.names.contains(comparablePath(path)); });
    return paths;
}

/// A pipe made after `since` does not know what an earlier one of its name loaded.
void warnOfShortMemory(Plan &plan, const PipeFacts &facts, Instant since, Plan::Risk otherwise)
{
    if (!facts.pipe.createdAt || *facts.pipe.createdAt <= since)
        return;
    const QString age = formatAge(*facts.pipe.createdAt, facts.now);
    plan.risk = facts.hadPredecessor ? Plan::Risk::Duplicates : otherwise;
    if (facts.hadPredecessor)
        plan.warnings << QString("This pipe was dropped and created again %1. It does not know "
                                 "which files the old one loaded, and will load them again.")
                             .arg(age);
    else if (otherwise != Plan::Risk::None)
        plan.warnings << QString("This pipe was created %1. If it replaced another, it will load "
                                 "again the files that the old one loaded.")
                             .arg(age);
}

} // namespace

Result<void> checkPaths(const QStringList &paths)
{
    if (paths.isEmpty())
        return invalid("Name at least one staged file.");
    if (paths.size() > limits::filesInIngest)
        return invalid(QString("%1 are over the limit of %2 in one ingest.")
                           .arg(countOf(paths.size(), "file"), formatCount(limits::filesInIngest)));
    for (const QString &path : paths) {
        if (path.isEmpty() || path.endsWith(u'/'))
            return invalid(
                QString("“%1” is a folder. Snowpipe takes each file by name.").arg(path));
        if (path.toUtf8().size() > insertPathBytes)
            return invalid(
                QString("The path that starts “%1” is over Snowpipe's limit of %2 bytes.")
                    .arg(path.left(60), formatCount(insertPathBytes)));
    }
    return {};
}

Result<Plan> beginIngest(const PipeFacts &facts, qsizetype files)
{
    if (facts.pipe.isStreaming())
        return streamingPipe(facts.pipe);
    Plan plan =
        newPlan(QString("Ingest %1 through %2").arg(countOf(files, "file"), facts.pipe.name.sql()));
    warnOfState(plan, facts.status);
    if (!facts.seen.gap.isEmpty())
        plan.warnings
            << "Names that the pipe has already seen could not all be looked up. Any will show as skipped. "
                   + facts.seen.gap;
    return plan;
}

std::optional<PathPattern> patternOf(const Pipe &pipe)
{
    if (!pipe.copy || !pipe.copy->pattern)
        return std::nullopt;
    const Result<PathPattern> pattern = PathPattern::compile(*pipe.copy->pattern);
    return pattern ? std::optional(*pattern) : std::nullopt;
}

void flagOutsidePattern(Plan &plan, const Pipe &pipe, const QStringList &paths)
{
    if (const std::optional<PathPattern> pattern = patternOf(pipe)) {
        QStringList outside = paths;
        outside.removeIf([&](const QString &path) { return pattern->matches(path); });
        flag(plan, outside,
             QString("Outside the pipe's pattern, %1, so it will skip them")
                 .arg(*pipe.copy->pattern));
    } else if (pipe.copy && pipe.copy->pattern) {
        plan.warnings
            << "The pipe's pattern cannot be tried here. Names outside it will show as skipped.";
    }
}

bool isBeforeMemory(const StagedFile &file, const PipeFacts &facts)
{
    // A pipe that was dropped and made again knows nothing of before.
    return file.modifiedAt.value_or(Instant())
           < std::max(facts.now - historyReach, facts.pipe.createdAt.value_or(Instant()) - 1s);
}

Step queueingStep(const Pipe &pipe, const QStringList &paths, bool followsUpload)
{
    return {followsUpload ? "Queue them" : "Queue " + countOf(paths.size(), "file"),
            InsertFilesStep{pipe.name, paths, pipe.createdAt, followsUpload, pipe.isAutoIngest()},
            true};
}

Result<Plan> refresh(const PipeFacts &facts, const RefreshScope &scope)
{
    const Pipe &pipe = facts.pipe;
    if (pipe.isStreaming())
        return streamingPipe(pipe);
    const Instant earliest = facts.now - refreshReach;
    if (scope.modifiedAfter && *scope.modifiedAfter < earliest - 1min)
        return invalid("A refresh only sees files staged in the last 7 days. Choose a later time.");

    Plan plan = newPlan("Refresh " + pipe.name.sql());
    // At the very edge, Snowflake's own default is the same bound and cannot be refused.
    RefreshScope sent = scope;
    if (scope.modifiedAfter && *scope.modifiedAfter < earliest + 5min)
        sent.modifiedAfter.reset();
    plan.command = Command("pipe refresh").add(pipe.name.sql()).option("--prefix", sent.prefix);
    if (sent.modifiedAfter)
        plan.command.option("--modified-after", toIso(*sent.modifiedAfter));
    if (!facts.mayDouble) {
        warnOfShortMemory(plan, facts, sent.modifiedAfter.value_or(earliest), Plan::Risk::Caution);
    } else if (!facts.mayDouble->isEmpty()) {
        plan.risk = Plan::Risk::Duplicates;
        flag(
            plan, *facts.mayDouble,
            QString(
                "This pipe was created %1, and does not know what was loaded before. Refreshing it could double %2")
                .arg(formatAge(*pipe.createdAt, facts.now),
                     countOf(facts.mayDouble->size(), "file")));
        plan.warnings << "Find its missing files instead, to load only those.";
    }
    warnOfState(plan, facts.status);
    const QString since =
        sent.modifiedAfter ? "since " + formatLocalTime(*sent.modifiedAfter) : "in the last 7 days";
    addIfUnchanged(plan, pipe,
                   {QString("Queue the files staged %1 that the pipe has not seen").arg(since),
                    SqlStep{.statement = sql::refreshPipe(pipe.name, sent), .queuesFiles = true}});
    return plan;
}

Result<Plan> ingest(const PipeFacts &facts, QStringList paths, const QStringList &missing)
{
    const Pipe &pipe = facts.pipe;
    if (const Result<void> valid = checkPaths(paths); !valid)
        return fail(valid.error());
    const qsizetype repeats = paths.removeDuplicates();

    Result<Plan> begun = beginIngest(facts, paths.size());
    if (!begun)
        return begun;
    Plan plan = *begun;
    warnOfShortMemory(plan, facts, facts.now - historyReach, Plan::Risk::None);
    flag(plan, seenAmong(paths, facts),
         "Left out, since the pipe has seen these names in the last 14 days and would skip them");
    flagOutsidePattern(plan, pipe, paths);
    if (!missing.isEmpty())
        plan.warnings << QString("Not found under %1: %2. Snowpipe fails such a name, and then "
                                 "ignores it for 14 days.")
                             .arg(pipe.source().value_or(StagePath()).text(), missing.join(", "));
    if (repeats > 0)
        plan.warnings << QString("Left out %1.").arg(countOf(repeats, "repeated name"));
    for (qsizetype first = 0; first < paths.size(); first += filesPerInsert) {
        const QStringList batch = paths.mid(first, filesPerInsert);
        Step step = queueingStep(pipe, batch, false);
        std::get<InsertFilesStep>(step.action).known = seenAmong(batch, facts);
        if (first == 0)
            addIfUnchanged(plan, pipe, step);
        else
            plan.steps << step;
    }
    return plan;
}

} // namespace pipewright::planners
