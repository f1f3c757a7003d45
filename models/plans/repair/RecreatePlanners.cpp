#include "models/feeds/PipeExport.h"
#include "models/plans/repair/RepairBuilding.h"
#include "models/snowflake/CopyRewriting.h"

namespace pipewright::planners {
namespace {

constexpr auto redeliveryNote =
    "One thing cannot be prevented: the cloud may deliver an old event again, and the new pipe would then load that file a second time. The last step and the health board look for that.";

RepairTarget targetOf(const RecreateFacts &facts)
{
    return {facts.state.pipe.name, facts.state.pipe.createdAt, facts.bound.table.name};
}

Plan beginPlan(const QString &title, const QList<RecreateFacts> &pipes)
{
    Plan plan = newPlan(title.arg(pipesInTitle(pipes.size(), pipes.first().state.pipe.name)));
    plan.risk = Plan::Risk::Caution;
    for (const RecreateFacts &facts : pipes) {
        if (!plan.claims.contains(facts.bound.table.name))
            plan.claims << facts.bound.table.name;
    }
    return plan;
}

/// These never load again, and some cannot be paused.
bool isStoppedForGood(const PipeStatus &status)
{
    return QStringList{"STOPPED_STAGE_DROPPED", "STOPPED_STAGE_ALTERED",
                       "STOPPED_NOTIFICATION_INTEGRATION_DROPPED", "STOPPED_CLONED"}
        .contains(status.executionState);
}

void addFirstHalf(Plan &plan, const RecreateFacts &facts, const QString &diff, bool needsPrevious)
{
    const RepairTarget target = targetOf(facts);
    plan.steps << Step{
        "Let " + target.pipe.sql() + " finish its queue",
        RuleStep{
            RuleStep::Kind::Drain, target,
            "Checks that it is the same pipe, and waits up to 2 minutes for the files in its queue."},
        needsPrevious};
    if (!isStoppedForGood(facts.state.status))
        addPause(plan, facts.state, true);
    QString rule =
        "Waits for loads in progress, and for history to show them, until two reads agree. Then keeps its history, definition, grants and settings in the journal. Uses a warehouse.";
    if (!diff.isEmpty())
        rule += "\n\nThe definition changes:\n" + diff;
    plan.steps << Step{"Save what it has loaded", RuleStep{RuleStep::Kind::Save, target, rule},
                       true};
}

void addGrants(Plan &plan, const ObjectName &pipe, const QList<Grant> &wanted,
               const QList<Grant> &present)
{
    for (const Grant &grant : wanted) {
        if (grant.privilege == "OWNERSHIP" || present.contains(grant))
            continue;
        if (const Result<Sql> statement = sql::grantOnPipe(pipe, grant))
            plan.steps << Step{
                QString("Grant %1 to %2 again").arg(grant.privilege, grant.role.sql()),
                SqlStep{*statement}, true};
        else
            plan.warnings << statement.error().message;
    }
}

void addCatchUp(Plan &plan, const ObjectName &pipe, const ObjectName &table)
{
    const RepairTarget successor{.pipe = pipe, .table = table};
    plan.steps << Step{
        "Load the files that the old pipe did not",
        RuleStep{
            RuleStep::Kind::CatchUp, successor,
            "Compares the stage with the saved history, back to the old pipe's creation or at least 7 days. Files that provably never loaded go through the new pipe or, if older than 7 days, by COPY. Any other file is left out."},
        true};
    Step confirm = confirmStep(successor);
    std::get<RuleStep>(confirm.action).rule +=
        " Also compares the notification channels of the old pipe and the new.";
    plan.steps << confirm;
}

/// A new pipe belongs to the role that made it, and can be given away only while it is paused.
void addOwnerAndPause(Plan &plan, const RecreateFacts &facts)
{
    PipeState fresh{.pipe = facts.state.pipe, .now = facts.state.now};
    const ObjectName &pipe = fresh.pipe.name;
    const Identifier owner(fresh.pipe.owner);
    const PauseSetting usual = facts.state.usualPause();
    const bool staysPaused = usual == PauseSetting::Paused
                             || (facts.state.parameters.pause == PauseSetting::Inherited
                                 && facts.state.parameters.isPaused);
    if (owner == facts.role) {
        // Also when it changes nothing, so that the journal shows the pause as undone.
        addRestore(plan, fresh, usual, true);
        return;
    }
    plan.steps << Step{"Pause the new pipe",
                       SqlStep{.statement = sql::setPaused(pipe, true),
                               .effect = PipePauseIs{pipe, PauseSetting::Paused}},
                       true}
               << Step{"Give it back to " + owner.sql(), SqlStep{sql::transferPipe(pipe, owner)},
                       true};
    if (staysPaused) {
        plan.warnings
            << QString(
                   "%1 stays paused by its own setting. Having changed owner, it will need a forced resume.")
                   .arg(pipe.sql());
        return;
    }
    plan.warnings
        << QString(
               "%1 belongs to %2, and this role is %3. It is given back, after which Snowflake resumes it only by force. That skips no file.")
               .arg(pipe.sql(), owner.sql(), facts.role.sql());
    plan.steps << Step{
        "Force it to resume, as its owner has changed",
        SqlStep{sql::forceResume(pipe, false), {}, PipePauseIs{pipe, PauseSetting::Running}}, true};
    if (usual == PauseSetting::Inherited)
        addRestore(plan, fresh, usual, true);
}

PipeDraft replacementOf(const Pipe &pipe)
{
    PipeDraft draft = settingsOf(pipe);
    draft.replaces = true;
    return draft;
}

Result<void> addRecreate(Plan &plan, const RecreateFacts &facts, const QString &definition)
{
    const Pipe &pipe = facts.state.pipe;
    const SchemaName &home = facts.bound.home;
    const Result<CopyDefinition> copy = singleStatement(definition).and_then([&](const Sql &text) {
        return parseCopy(text.shown(), home);
    });
    if (!copy)
        return fail(copy.error());
    if (!copy->source)
        return invalid("The new COPY must read a stage.");
    const Sql statement = copyInFull(definition, *copy);
    if (!plan.claims.contains(copy->table))
        plan.claims << copy->table;
    if (copy->source != facts.bound.copy().source || copy->pattern != facts.bound.copy().pattern)
        plan.warnings
            << "The new pipe takes other files than the old one. The catch-up also loads those that only the new one would take, unless they lie in another place and may be copies.";
    if (!pipe.isAutoIngest())
        plan.warnings
            << QString(
                   "%1 is fed over REST. Stop its producer meanwhile, as a call just after the replacement can still reach the old pipe. The catch-up loads staged files even if nobody had submitted them.")
                   .arg(pipe.name.sql());

    // It takes no events, so it loads nothing.
    const ObjectName trial{pipe.name.database, pipe.name.schema,
                           Identifier("PIPEWRIGHT_TRIAL_" + plan.id.toUpper())};
    plan.steps << Step{"Try the COPY in an idle pipe",
                       SqlStep{sql::createPipe({.name = trial}, statement), home,
                               PipeExists{trial}}}
               << Step{"Drop that pipe",
                       SqlStep{sql::dropPipe(trial), {}, PipeExists{trial, false}}, true};
    addFirstHalf(plan, facts, definitionDiff(pipe.definition, statement.shown()), true);
    plan.steps << Step{
        "Replace " + pipe.name.sql(),
        ReplaceStep{targetOf(facts), sql::createPipe(replacementOf(pipe), statement), home}, true};
    if (const QString &level = facts.state.parameters.eventLevel; !level.isEmpty())
        plan.steps << Step{"Restore its LOG_EVENT_LEVEL",
                           SqlStep{sql::setEventLevel(pipe.name, level)}, true};
    addGrants(plan, pipe.name, facts.grants, {});
    addOwnerAndPause(plan, facts);
    addCatchUp(plan, pipe.name, copy->table);
    return {};
}

} // namespace

QString definitionDiff(const QString &before, const QString &after)
{
    const auto linesOf = [](const QString &text) {
        QStringList lines;
        for (const QString &line : text.split(u'\n'))
            lines << line.simplified();
        lines.removeAll(QString(""));
        return lines;
    };
    const QStringList old = linesOf(before);
    const QStringList fresh = linesOf(after);
    if (old.join(u' ') == fresh.join(u' '))
        return {};
    // In order, since two lines that swap places can swap two columns.
    QStringList changes;
    qsizetype next = 0;
    for (const QString &line : old) {
        const qsizetype kept = fresh.indexOf(line, next);
        if (kept < 0) {
            changes << "- " + line;
            continue;
        }
        for (; next < kept; ++next)
            changes << "+ " + fresh[next];
        ++next;
    }
    for (; next < fresh.size(); ++next)
        changes << "+ " + fresh[next];
    return changes.join(u'\n');
}

Result<Plan> recreate(const QList<RecreateFacts> &pipes, const std::optional<QString> &copy)
{
    if (copy && pipes.size() > 1)
        return invalid("A new COPY is for one pipe at a time.");
    Plan plan = beginPlan("Recreate %1", pipes);
    plan.warnings
        << redeliveryNote
        << "Tags on a pipe are not restored. If the plan stops half way, the pipe stays paused until you resume the plan.";
    for (const RecreateFacts &facts : pipes) {
        if (const Result<void> added =
                addRecreate(plan, facts, copy.value_or(facts.state.pipe.definition));
            !added)
            return fail(added.error());
    }
    return plan;
}

Result<Plan> prepareDeploy(const QList<RecreateFacts> &pipes)
{
    Plan plan = beginPlan("Prepare %1 for a deploy", pipes);
    plan.warnings
        << "They stay paused. After the deploy, catch up on this computer, and do not refresh them: that would load up to 7 days of files again.";
    for (const RecreateFacts &facts : pipes)
        addFirstHalf(plan, facts, {}, false);
    return plan;
}

Result<Plan> finishDeploy(const QList<std::pair<RecreateFacts, Handover>> &pipes)
{
    QList<RecreateFacts> all;
    for (const auto &[facts, handover] : pipes)
        all << facts;
    Plan plan = beginPlan("Catch up %1 after a deploy", all);
    plan.warnings << redeliveryNote;
    for (const auto &[facts, handover] : pipes) {
        const Pipe &pipe = facts.state.pipe;
        const qsizetype first = plan.steps.size();
        if (pipe.createdAt == handover.createdAt)
            plan.warnings << QString("%1 has not been replaced.").arg(pipe.name.sql());
        if (const QString diff = definitionDiff(handover.definition, pipe.definition);
            !diff.isEmpty())
            plan.warnings << QString("The deploy changed %1:\n%2").arg(pipe.name.sql(), diff);
        if (pipe.copy->tableIsAssumed)
            plan.warnings << QString("%1 does not name its table in full. It is taken to be %2.")
                                 .arg(pipe.name.sql(), facts.bound.table.name.sql());
        addGrants(plan, pipe.name, handover.grants, facts.grants);
        addRestore(plan, facts.state, handover.parameters.pause, true);
        addCatchUp(plan, pipe.name, facts.bound.table.name);
        plan.steps[first].needsPrevious = false;
    }
    return plan;
}

} // namespace pipewright::planners
