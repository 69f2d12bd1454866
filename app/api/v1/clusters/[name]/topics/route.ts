import { topicColumns } from '@/app/clusters/[name]/topics/topic-columns';
import { loadTopicAdvisories } from '@/lib/queries/topic';
import { loadTopicList } from '@/lib/queries/topic-summaries';
import { defineListRoute } from '@/app/api/_lib/define-list-route';
import { topicItem, toTopicItem } from './topic-schemas';

export const GET = defineListRoute({
  summary:
    'Topics with their skew and batch sizes, as means over the range, ranked by request load',
  name: 'topics',
  item: topicItem,
  toItem: toTopicItem,
  load: async (scope) => ({
    rows: await loadTopicList(scope),
    columns: topicColumns(await loadTopicAdvisories(scope)),
  }),
});
