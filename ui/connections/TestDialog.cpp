#include "ui/connections/TestDialog.h"

#include "ui/connections/SignInDialog.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Pill.h"
#include "ui/widgets/TextBox.h"

namespace pipewright {
namespace {

Status statusOf(ConnectionCheck::Outcome outcome)
{
    switch (outcome) {
    case ConnectionCheck::Outcome::Passed:
        return {TestDialog::tr("Passed"), Tone::Good};
    case ConnectionCheck::Outcome::Limited:
        return {TestDialog::tr("Limited"), Tone::Warning};
    case ConnectionCheck::Outcome::Failed:
        return {TestDialog::tr("Failed"), Tone::Bad};
    case ConnectionCheck::Outcome::Unknown:
        return {TestDialog::tr("Cannot tell"), Tone::Neutral};
    case ConnectionCheck::Outcome::Skipped:
        break;
    }
    return {TestDialog::tr("Skipped"), Tone::Neutral};
}

} // namespace

TestDialog::TestDialog(Profile profile, SharedSecret typed, SignInServices services,
                       QWidget *parent)
    : FormDialog("test",
                 profile.name.isEmpty() ? tr("Test the connection")
                                        : tr("Test %1").arg(profile.name),
                 tr("Nothing is changed, and no warehouse is woken."), tr("Test again"), parent),
      m_profile(std::move(profile)), m_typed(std::move(typed)), m_services(std::move(services))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setCancelText(tr("Close"));
    const int line = fontMetrics().height();
    resize(line * 54, height());
    for (int step = 0; step <= int(ConnectionCheck::Step::Snowpipe); ++step) {
        QLabel *title = label(stepTitle(ConnectionCheck::Step(step)), TextStyle::Strong);
        title->setFixedWidth(
            title->fontMetrics().horizontalAdvance(stepTitle(ConnectionCheck::Step::Snowpipe))
            + line / 2);
        m_lines << Line{new IconView(line), label({}, TextStyle::Muted),
                        new TextBox(TextBox::Look::Bare)};
        const Line &added = m_lines.last();
        added.outcome->setFixedWidth(line * 5);
        QBoxLayout *cells =
            row({added.icon, title, added.outcome, {added.detail, 1}}, 10, {0, 3, 0, 3});
        for (int index = 0; index < cells->count(); ++index)
            cells->itemAt(index)->setAlignment(Qt::AlignTop);
        addWideField(named("test." + stepWord(ConnectionCheck::Step(step)), widgetOf(cells)));
    }
    addSideButton(copyButton(tr("Copy"), [this] { return m_asText; }));
    TestDialog::submit();
}

void TestDialog::submit()
{
    setCancelText(tr("Cancel"));
    setBusy(true);
    showChecks({});
    const CancelToken cancel = lifetime();
    const auto progress = [this](const ConnectionReport &report) { showChecks(report); };
    deliver(testConnection(m_profile, {m_typed, browserShownIn(banner())}, m_services, progress,
                           cancel),
            this, cancel, [this](const ConnectionReport &report) {
                setBusy(false);
                setCancelText(tr("Close"));
                showChecks(report);
                m_asText += report.summary();
                banner()->showMessage(statusOf(report.outcome()).tone, report.summary());
            });
}

void TestDialog::showChecks(const ConnectionReport &report)
{
    m_asText.clear();
    for (qsizetype index = 0; index < m_lines.size(); ++index) {
        const Line &line = m_lines.at(index);
        const bool isDone = index < report.checks.size();
        const ConnectionCheck check = isDone ? report.checks[index] : ConnectionCheck{};
        const Status status = statusOf(check.outcome);
        const QString detail = (check.detail + u'\n' + check.fix).trimmed();
        const bool isUnknown = check.outcome == ConnectionCheck::Outcome::Unknown;
        line.icon->setIcon(
            status.tone != Tone::Neutral
                ? toneIcon(status.tone)
                : icon(isUnknown ? "circle-question-mark" : "circle-dashed", &Colours::muted));
        line.outcome->setText(isDone ? status.word : QString());
        line.detail->showText(detail);
        if (isDone)
            m_asText += QString("%1: %2. %3\n").arg(stepTitle(check.step), status.word, detail);
    }
}

} // namespace pipewright
