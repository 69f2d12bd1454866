import { clusterPage } from '@/app/_components/cluster-page';
import { Prose } from '@/app/_components/prose';
import { TextField } from '@/app/_components/query-form';
import { ClientNotSeen } from '@/app/_components/not-seen';
import { Section } from '@/app/_components/section';
import { ANY_NAME } from '@/lib/analysis/quotas/candidate-rules';
import { describeSharing } from '@/lib/analysis/quotas/entity-text';
import { matchingEntities, rankOf } from '@/lib/analysis/quotas/precedence';
import type { QuotaEntity } from '@/lib/model/quota';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { joined } from '@/lib/text/words';
import { QuotaExplanation } from '../quota-explanation';
import { QuotaForm, QuotaHeader } from '../quota-frame';
import { CandidateTable } from './candidate-table';

export const metadata = { title: 'Which quota applies?' };

const describeLevel = ({ user, clientId }: QuotaEntity) =>
  joined(
    [
      user === ANY_NAME && 'this user',
      named.entity({
        user: user === ANY_NAME ? undefined : user,
        clientId: clientId === ANY_NAME ? undefined : clientId,
      }),
      clientId === ANY_NAME && 'this client',
    ].filter((part): part is Words => Boolean(part)),
    ' + ',
  );

const PARAMETERS = ['client', 'user'];

export default clusterPage((view) => {
  const { client, user } = view.query;
  const levels = matchingEntities({ user: user || ANY_NAME, clientId: client || ANY_NAME });
  return Promise.resolve(
    <>
      <QuotaHeader
        view={view}
        path="/quotas/resolve"
        hint="Which rule wins for a client, which rules it hides, and who shares the allowance."
      />
      <QuotaForm view={view} submit="Resolve">
        <TextField label="Client id" name="client" defaultValue={client} />
        <TextField label="User" name="user" defaultValue={user} placeholder="none: ANONYMOUS" />
      </QuotaForm>
      <ClientNotSeen view={view} client={{ clientId: client, user }} />
      <CandidateTable view={view} />
      {(client ?? user) !== undefined && (
        <QuotaExplanation
          real
          view={view}
          client={{ user: user || null, clientId: client ?? '' }}
        />
      )}
      <Section
        title="The order that Kafka tries"
        hint="The first level with a rule wins, even if a later one allows more."
      >
        <div className="card">
          <table className="data-table">
            <thead>
              <tr>
                <th scope="col">Level</th>
                <th scope="col">Rule for</th>
                <th scope="col">Allowance</th>
              </tr>
            </thead>
            <tbody>
              {levels.map((entity) => (
                <tr key={rankOf(entity)}>
                  <td>{rankOf(entity)}</td>
                  <td className="wrap-anywhere">
                    <Prose>{describeLevel(entity)}</Prose>
                  </td>
                  <td className="text-muted">{describeSharing(entity)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </Section>
    </>,
  );
}, PARAMETERS);
