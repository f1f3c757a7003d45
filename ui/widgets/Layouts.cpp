#include "ui/widgets/Layouts.h"

#include "models/base/Overloaded.h"
#include "ui/widgets/Labels.h"

#include <QScrollArea>
#include <QSettings>
#include <QSplitter>

namespace pipewright {
namespace {

QBoxLayout *filled(QBoxLayout *box, std::initializer_list<LayoutPart> parts, int spacing,
                   QMargins margins)
{
    box->setSpacing(spacing);
    box->setContentsMargins(margins);
    for (const LayoutPart &entry : parts) {
        std::visit(Overloaded{[&](Stretch) { box->addStretch(entry.stretch); },
                              [&](QWidget *widget) { box->addWidget(widget, entry.stretch); },
                              [&](QLayout *layout) { box->addLayout(layout, entry.stretch); }},
                   entry.part);
    }
    return box;
}

} // namespace

QBoxLayout *row(std::initializer_list<LayoutPart> parts, int spacing, QMargins margins)
{
    return filled(new QHBoxLayout, parts, spacing, margins);
}

QBoxLayout *column(std::initializer_list<LayoutPart> parts, int spacing, QMargins margins)
{
    return filled(new QVBoxLayout, parts, spacing, margins);
}

QWidget *widgetOf(QLayout *layout)
{
    auto *widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

QScrollArea *scrolling(QLayout *content)
{
    auto *area = new QScrollArea;
    QWidget *page = widgetOf(content);
    setRole(page, "page");
    area->setWidget(page);
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFocusPolicy(Qt::NoFocus); // but see tabStops()
    area->setAccessibleName(QObject::tr("Scrolling page"));
    area->viewport()->setAutoFillBackground(false);
    return area;
}

QSplitter *splitter(const QString &name, Qt::Orientation orientation, const QWidgetList &parts,
                    const QList<int> &usualSizes, QSettings &settings)
{
    auto *splitter = named(name + ".splitter", new QSplitter(orientation));
    for (QWidget *part : parts)
        splitter->addWidget(part);
    const QString key = "splitters/" + name;
    if (!splitter->restoreState(settings.value(key).toByteArray()))
        splitter->setSizes(usualSizes);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    QObject::connect(splitter, &QSplitter::splitterMoved, &settings,
                     [splitter, key, &settings] { settings.setValue(key, splitter->saveState()); });
    return splitter;
}

void clearLayout(QLayout *layout)
{
    while (QLayoutItem *item = layout->takeAt(0)) {
        if (QWidget *widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        } else if (item->layout()) {
            clearLayout(item->layout());
        }
        delete item;
    }
}

} // namespace pipewright
