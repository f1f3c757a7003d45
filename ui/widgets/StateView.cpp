#include "ui/widgets/StateView.h"

#include "ui/widgets/Buttons.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/TextBox.h"

#include <QProgressBar>
#include <QTableView>

namespace pipewright {

StateView::StateView(QWidget *content)
    : m_icon(new IconView(30)), m_progress(new QProgressBar),
      m_headline(paragraph({}, TextStyle::Strong)), m_detail(new TextBox(TextBox::Look::Muted)),
      m_button(named("state.next", button({})))
{
    m_progress->setRange(0, 0);
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(160);
    m_headline->setAlignment(Qt::AlignCenter);
    QTextOption centred = m_detail->document()->defaultTextOption();
    centred.setAlignment(Qt::AlignHCenter);
    m_detail->document()->setDefaultTextOption(centred);

    QWidget *message = widgetOf(column({Stretch(), row({m_icon}), row({m_progress}), m_headline,
                                        m_detail, row({Stretch(), m_button, Stretch()}), Stretch()},
                                       10));
    message->setMaximumWidth(440);
    addWidget(content);
    addWidget(widgetOf(row({Stretch(), {message, 100}, Stretch()}, 0, {20, 8, 20, 24})));
    connect(m_button, &QPushButton::clicked, this, [this] {
        const auto take = m_take; // it may well replace the state, and itself
        take();
    });
}

void StateView::showContent()
{
    setCurrentIndex(0);
    // A pane holds the focus itself while its table is still being read.
    const QWidget *focused = window()->focusWidget();
    if (isVisible() && focused && focused->isAncestorOf(this)
        && qobject_cast<QTableView *>(currentWidget()))
        currentWidget()->setFocus();
}

void StateView::showLoading(const QString &headline, const QString &detail,
                            const std::function<void()> &cancel)
{
    present({}, headline, detail, {tr("Cancel"), cancel});
}

void StateView::showEmpty(const QString &iconName, const QString &headline, const QString &detail,
                          const NextStep &next)
{
    present(icon(iconName, &Colours::muted), headline, detail, next);
}

void StateView::showError(const QString &headline, const Error &error,
                          const std::function<void()> &retry)
{
    present(toneIcon(Tone::Bad), headline, error.fullText(), {tr("Try again"), retry});
}

void StateView::present(const QIcon &icon, const QString &headline, const QString &detail,
                        const NextStep &next)
{
    m_icon->setIcon(icon);
    m_icon->setVisible(!icon.isNull());
    m_progress->setVisible(icon.isNull());
    m_headline->setText(headline);
    m_detail->showText(detail);
    m_detail->setVisible(!detail.isEmpty());
    m_button->setText(withoutMnemonic(next.title));
    m_button->setVisible(bool(next.take));
    m_take = next.take;
    setCurrentIndex(1);
}

} // namespace pipewright
